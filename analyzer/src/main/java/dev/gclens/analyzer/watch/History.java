package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Decision;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.model.Vitals;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the checks of one process have found. The tracing and the examining thread both add to it. */
final class History {
    private final Knowledge knowledge = new Knowledge();
    private final Coverage coverage;
    private final TeardownFilter teardown = new TeardownFilter();
    private final List<Counted> counted = new ArrayList<>();
    private final List<Acquittal> acquittals = new ArrayList<>();
    private final KnownMistakes seen = new KnownMistakes();
    private final KnownMistakes neverKept = new KnownMistakes();
    private final Set<Limit> gaps = new LinkedHashSet<>();
    private List<Decision> decisions = List.of();
    private List<Retainer> retainers = List.of();
    private @Nullable CheckResult fullest;
    private @Nullable CheckResult latest;
    private boolean wasNoticedLate;

    /** The findings that counted at one check, and how many collections there had been. */
    private record Counted(Moment moment, long collections, List<Finding> findings) {}

    /** A holder whose watched words were never read, up to some number of collections. They may be only a sample. */
    private record Acquittal(long collections, Finding finding, boolean isBySample, Limit remark) {
        boolean covers(Counted check, Finding other) {
            return check.collections <= collections && isClearedWith(finding, other);
        }
    }

    History(String name) {
        this(new Coverage(name, 0));
    }

    private History(Coverage coverage) {
        this.coverage = coverage;
    }

    static boolean isClearedWith(Finding acquitted, Finding other) {
        return !DoubtFinder.wasFollowed(other) && KnownMistakes.shareWords(acquitted, other);
    }

    History fork() {
        History child = new History(coverage.forChild());
        child.knowledge.inherit(knowledge);
        return child;
    }

    Knowledge knowledge() {
        return knowledge;
    }

    Coverage coverage() {
        return coverage;
    }

    /** Gives the findings that count. */
    synchronized List<Finding> add(Circumstances circumstances, CheckResult result, Predicate<Finding> wasDropped) {
        coverage.checked(
                circumstances.moment(),
                result.collector().collections(),
                result.collector().phase().equalsIgnoreCase(Vitals.Phase.SWEEPING.name()));
        count(
                circumstances.moment(),
                result,
                teardown.weigh(
                        circumstances,
                        result,
                        wasDropped,
                        finding -> knowledge.wasFinalized(
                                finding, result.collector().collections().orElse(0))));
        List<Finding> counting = unlessAcquitted(counted.getLast());
        neverKept.addAll(counting.stream()
                .filter(finding -> finding.severity() == Severity.ERROR && !wasDropped.test(finding))
                .toList());
        seen.addAll(result.findings());
        decisions = Decision.summed(
                Stream.concat(decisions.stream(), result.decisions().stream()).toList());
        // The limits that do not bear on the verdict may explain the findings.
        result.limits().stream()
                .filter(limit -> limit.leavesHolderOpen() || (!limit.blocksVerdict() && !counting.isEmpty()))
                .forEach(gaps::add);
        if (fullest == null || Merge.liveBytes(result) >= Merge.liveBytes(fullest)) {
            fullest = result;
        }
        latest = result;
        return counting;
    }

    /** Adds what an earlier check shows, now that one of its words has been followed. */
    synchronized List<Finding> addProof(CheckResult result) {
        List<Finding> proved =
                result.findings().stream().filter(DoubtFinder::wasFollowed).toList();
        count(Moment.COLLECTION, result, proved);
        decisions = Decision.summed(Stream.concat(
                        decisions.stream(),
                        proved.stream()
                                .map(finding -> new Decision(finding.evidence().getFirst(), 1)))
                .toList());
        return proved;
    }

    /** Whether a mistake has counted whose objects were not seen to be kept first. */
    synchronized boolean wasNeverKept(Finding finding) {
        return neverKept.includes(finding);
    }

    synchronized void acquit(Finding finding, long collections, long words, boolean isBySample) {
        acquittals.add(new Acquittal(
                collections,
                finding,
                isBySample,
                new Limit(
                        finding.holder().name() + " had " + Quantities.count(words, "word")
                                + " with a dead object's address. The program was never seen to read one, so none counts as a pointer.",
                        false)));
    }

    /** The command has failed, perhaps by reading one of the words that were not watched. */
    synchronized void revokeAcquittalsBySample() {
        acquittals.removeIf(Acquittal::isBySample);
    }

    /** For a container that only a watchpoint could settle. One such remark is enough. */
    synchronized void leaveOpen(String holder) {
        if (gaps.stream().noneMatch(Limit::leavesHolderOpen)) {
            gaps.add(new Limit(
                    holder + " and its neighbours hold addresses of objects that a collection freed. Only a watchpoint"
                            + " could tell whether the program follows them, and none could be used.",
                    true,
                    true));
        }
    }

    synchronized boolean isFullest(CheckResult result) {
        return fullest != null && Merge.liveBytes(result) >= Merge.liveBytes(fullest);
    }

    synchronized long mostLiveBytes() {
        return fullest == null ? 0 : Merge.liveBytes(fullest);
    }

    synchronized void nameRetainers(List<Retainer> ofFullest) {
        retainers = ofFullest;
    }

    synchronized void noticedLate() {
        wasNoticedLate = true;
    }

    synchronized boolean wasChecked() {
        return fullest != null;
    }

    /** The limits of earlier checks are left out: what one sample could not see is no worse than a sample not taken. */
    synchronized List<Limit> limits() {
        if (latest == null) {
            return coverage.limits(true);
        }
        List<Limit> limits = new ArrayList<>(latest.limits());
        limits.addAll(coverage.limits(latest.collector().collections().isPresent()));
        limits.addAll(gaps);
        KnownMistakes standing = standing();
        acquittals.stream().filter(each -> !standing.includes(each.finding)).forEach(each -> limits.add(each.remark));
        if (wasNoticedLate) {
            // What looks like teardown may then have been a fault all along.
            limits.add(new Limit(
                    "The collector was found late, and its first allocations went unchecked. If it is a library, load it at the start, as with LD_PRELOAD.",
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

    synchronized List<Retainer> retainers() {
        return retainers;
    }

    synchronized List<Finding> counted() {
        return standing().findings();
    }

    /** Those that were seen only while the collector could not run. */
    synchronized List<Finding> uncounted() {
        KnownMistakes ever = new KnownMistakes();
        counted.forEach(check -> ever.addAll(check.findings));
        return seen.findings().stream()
                .filter(finding -> !ever.includes(finding))
                .toList();
    }

    synchronized List<Decision> decisions() {
        return decisions;
    }

    private void count(Moment moment, CheckResult result, List<Finding> findings) {
        counted.add(new Counted(moment, result.collector().collections().orElse(0), findings));
    }

    private KnownMistakes standing() {
        KnownMistakes mistakes = new KnownMistakes();
        Aftermath aftermath = new Aftermath(counted.stream().anyMatch(check -> check.moment == Moment.CRASH));
        for (Counted check : counted) {
            mistakes.addAll(aftermath.weigh(check.moment, unlessAcquitted(check)));
        }
        return mistakes;
    }

    private List<Finding> unlessAcquitted(Counted check) {
        return check.findings.stream()
                .filter(finding -> acquittals.stream().noneMatch(acquittal -> acquittal.covers(check, finding)))
                .toList();
    }
}
