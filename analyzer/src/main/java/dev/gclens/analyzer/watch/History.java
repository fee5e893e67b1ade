package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Decision;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.watch.WatchedProgram.LiveBytes;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the checks of one process have found. The tracing and the examining thread both add to it. */
final class History {
    private final String name;
    private final TeardownFilter teardown = new TeardownFilter();
    private final Triage triage = new Triage();
    private final KnownMistakes counted = new KnownMistakes();
    private final KnownMistakes seen = new KnownMistakes();
    private final List<Decision> decisions = new ArrayList<>();
    private final Map<Moment, Long> checks = new EnumMap<>(Moment.class);
    private final List<LiveBytes> liveBytes = new ArrayList<>();
    private final Set<Limit> gaps = new LinkedHashSet<>();
    private @Nullable CheckResult fullest;
    private @Nullable CheckResult latest;
    private @Nullable String failure;

    private long screened;
    private boolean neededTypes;
    private boolean failedAtEnd;
    private boolean wasNoticedLate;
    private long inheritedCollections;
    private long collections;
    private volatile Counters counters = Counters.UNKNOWN;

    History(String name) {
        this.name = name;
    }

    synchronized History fork() {
        History child = new History(name);
        child.counters = counters;
        child.inheritedCollections = collections;
        child.collections = collections;
        return child;
    }

    Counters counters() {
        return counters;
    }

    synchronized void learn(Counters found) {
        counters = found.or(counters);
    }

    synchronized void reachedCollection(long number) {
        collections = Math.max(collections, number);
    }

    /** Gives the findings that count.  */
    synchronized List<Finding> add(Occasion occasion, CheckResult result) {
        Moment moment = occasion.moment();
        List<Finding> counting = teardown.weigh(occasion, result);
        counted.addAll(counting);
        seen.addAll(result.findings());
        decisions.addAll(result.decisions());
        // The limits that do not bear on the verdict may explain the findings.
        result.limits().stream()
                .filter(limit -> limit.leavesHolderOpen() || (!limit.blocksVerdict() && !counting.isEmpty()))
                .forEach(gaps::add);
        checks.merge(moment, 1L, Long::sum);
        long live = Merge.liveBytes(result);
        result.collector().collections().ifPresent(this::reachedCollection);
        if (moment == Moment.COLLECTION) {
            liveBytes.add(new LiveBytes(result.collector().collections().orElse(collections), live));
        }
        if (fullest == null || live >= Merge.liveBytes(fullest)) {
            fullest = result;
        }
        latest = result;
        return counting;
    }

    /** Given the suspects of each collection in turn, says whether that collection needs the full check. */
    synchronized boolean needsCheck(long[] suspects, boolean isCheckedAnyway) {
        Triage.Need need = triage.of(suspects, isCheckedAnyway);
        screened += need == Triage.Need.NOTHING_NEW ? 1 : 0;
        return need == Triage.Need.FULL_CHECK;
    }

    /** The reason is a phrase without its full stop. */
    synchronized void failed(Moment moment, String reason) {
        failure = reason;
        failedAtEnd = moment == Moment.EXIT || moment == Moment.CRASH;
    }

    /** Once a check has had something for types to decide, the later ones most likely have too. */
    synchronized void needsTypes(boolean hasCandidates) {
        neededTypes |= hasCandidates;
    }

    synchronized boolean neededTypes() {
        return neededTypes;
    }

    synchronized long checkCount() {
        return checks.values().stream().mapToLong(Long::longValue).sum();
    }

    synchronized void noticedLate() {
        wasNoticedLate = true;
    }

    synchronized void addGap(String sentence) {
        gaps.add(new Limit(sentence, false));
    }

    synchronized boolean wasChecked() {
        return fullest != null;
    }

    /** A sample that fails is only one sample less, but a process whose end was not seen cannot be passed. */
    synchronized List<Limit> failures() {
        return failure == null
                ? List.of()
                : List.of(new Limit("A check of " + name + " failed: " + failure + ".", failedAtEnd || !wasChecked()));
    }

    /** The limits of earlier checks are left out: what one sample could not see is no worse than a sample not taken. */
    synchronized List<Limit> limits() {
        List<Limit> limits = new ArrayList<>(latest().limits());
        limits.addAll(failures());
        limits.addAll(gaps);
        if (wasNoticedLate) {
            // What looks like teardown may then have been a fault all along.
            limits.add(new Limit(
                    "The collector was loaded late, and its first allocations went unchecked: load it at the start,"
                            + " as with LD_PRELOAD.",
                    uncounted().stream().anyMatch(finding -> finding.severity() == Severity.ERROR)));
        }
        return limits;
    }

    synchronized CheckResult fullest() {
        return Objects.requireNonNull(fullest);
    }

    synchronized CheckResult latest() {
        return Objects.requireNonNull(latest);
    }

    synchronized List<Finding> counted() {
        return counted.findings();
    }

    synchronized List<Finding> uncounted() {
        return seen.findings().stream()
                .filter(finding -> !counted.includes(finding))
                .toList();
    }

    synchronized List<Decision> decisions() {
        return List.copyOf(decisions);
    }

    synchronized long collections() {
        return collections - inheritedCollections;
    }

    synchronized Map<Moment, Long> checks() {
        Map<Moment, Long> all = new EnumMap<>(checks);
        if (screened > 0) {
            all.merge(Moment.COLLECTION, screened, Long::sum);
        }
        return all;
    }

    synchronized List<LiveBytes> liveBytes() {
        return List.copyOf(liveBytes);
    }
}
