package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Crash;
import dev.gclens.analyzer.result.Decision;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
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
        KnownMistakes counted = new KnownMistakes();
        KnownMistakes uncounted = new KnownMistakes();
        List<Decision> decisions = new ArrayList<>();
        Map<Moment, Long> checks = new EnumMap<>(Moment.class);
        Set<Limit> limits = new LinkedHashSet<>();
        long collections = 0;
        Crash crash = null;
        for (History process : processes) {
            counted.addAll(process.counted());
            uncounted.addAll(process.uncounted());
            decisions.addAll(process.decisions());
            process.coverage().checks().forEach((moment, count) -> checks.merge(moment, count, Long::sum));
            limits.addAll(process.limits());
            collections += process.coverage().collections();
            crash = crash == null ? process.latest().crash() : crash;
        }
        List<Finding> teardown = uncounted.findings().stream()
                .filter(finding -> !counted.includes(finding)
                        && finding.severity() != Severity.NOTE
                        && finding.rule() != Rule.WASTE)
                .toList();

        History largest = Collections.max(processes, Comparator.comparingLong(process -> liveBytes(process.fullest())));
        return new WatchedProgram(
                with(largest.fullest(), crash, counted.findings(), Decision.summed(decisions), List.copyOf(limits)),
                processes.size(),
                collections,
                Collections.unmodifiableMap(checks),
                largest.coverage().liveBytes(),
                largest.retainers(),
                teardown);
    }

    static long liveBytes(CheckResult result) {
        return result.heap().reachable().bytes();
    }

    static CheckResult with(
            CheckResult figures,
            @Nullable Crash crash,
            List<Finding> findings,
            List<Decision> decisions,
            List<Limit> limits) {
        return new CheckResult(
                figures.program(),
                figures.architecture(),
                crash,
                figures.collector(),
                figures.heap(),
                findings,
                decisions,
                limits);
    }
}
