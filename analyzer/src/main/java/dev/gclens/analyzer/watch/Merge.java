package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Crash;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Makes one result of the checks of all the processes that ran one program. */
final class Merge {
    static final Comparator<Finding> WORST_FIRST = Comparator.comparing(Finding::severity)
            .thenComparing(Finding::confidence)
            .thenComparingLong(finding -> -finding.stake().bytes())
            .thenComparing(Finding::fingerprint);

    private Merge() {}

    static WatchedProgram of(List<History> processes) {
        Map<String, Finding> counted = new HashMap<>();
        Map<String, Finding> uncounted = new HashMap<>();
        Map<Moment, Long> checks = new EnumMap<>(Moment.class);
        Set<Limit> limits = new LinkedHashSet<>();
        long collections = 0;
        Crash crash = null;
        for (History process : processes) {
            process.counted().forEach(finding -> counted.merge(finding.fingerprint(), finding, Merge::worse));
            process.uncounted().forEach(finding -> uncounted.merge(finding.fingerprint(), finding, Merge::worse));
            process.checks().forEach((moment, count) -> checks.merge(moment, count, Long::sum));
            limits.addAll(process.limits());
            collections += process.collections();
            crash = crash == null ? process.latest().crash() : crash;
        }
        List<Finding> findings = counted.values().stream()
                .filter(finding -> !isConsequence(finding, counted.values()))
                .filter(finding -> !isLesserSighting(finding, counted.values()))
                .sorted(WORST_FIRST)
                .toList();
        List<Finding> teardown = uncounted.values().stream()
                .filter(finding -> !counted.containsKey(finding.fingerprint()) && finding.severity() != Severity.NOTE)
                .sorted(WORST_FIRST)
                .toList();
        History largest = Collections.max(processes, Comparator.comparingLong(process -> liveBytes(process.fullest())));
        return new WatchedProgram(
                with(largest.fullest(), crash, findings, List.copyOf(limits)),
                processes.size(),
                collections,
                Collections.unmodifiableMap(checks),
                largest.liveBytes(),
                teardown);
    }

    /** Of two sightings of one mistake, the one to report. */
    static Finding worse(Finding one, Finding other) {
        return WORST_FIRST.compare(one, other) <= 0 ? one : other;
    }

    static long liveBytes(CheckResult result) {
        return result.heap().reachable().bytes();
    }

    static CheckResult with(CheckResult figures, @Nullable Crash crash, List<Finding> findings, List<Limit> limits) {
        return new CheckResult(
                figures.program(),
                figures.architecture(),
                crash,
                figures.collector(),
                figures.heap(),
                findings,
                limits);
    }

    /** One holder of the same objects can have two fingerprints, if the way to it changes as the program runs. */
    private static boolean isLesserSighting(Finding finding, Collection<Finding> all) {
        return all.stream()
                .anyMatch(other -> other.holder().address() == finding.holder().address()
                        && other.rule() == finding.rule()
                        && other.cause() == finding.cause()
                        && WORST_FIRST.compare(other, finding) < 0
                        && !Collections.disjoint(other.examples(), finding.examples()));
    }

    /** An invisible pointer dangles after the next collection, which is still the same mistake. */
    private static boolean isConsequence(Finding finding, Collection<Finding> all) {
        return finding.rule() == Rule.DANGLING_POINTER
                && all.stream()
                        .anyMatch(earlier -> earlier.rule() == Rule.INVISIBLE_POINTER
                                && earlier.cause() == finding.cause()
                                && earlier.severity().isAtLeast(finding.severity())
                                && isSameHolder(earlier, finding));
    }

    /** A stack's holder is whichever of its words comes first, and that changes as the thread runs. */
    private static boolean isSameHolder(Finding one, Finding other) {
        return one.holder().address() == other.holder().address()
                || one.holder().name().equals(other.holder().name())
                || one.cause() == Cause.UNREGISTERED_THREAD
                || one.cause() == Cause.FOREIGN_STACK;
    }
}
