package dev.gclens.analyzer.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The findings for one snapshot.
 *
 * @param findings worst first
 */
public record CheckResult(
        String program,
        String architecture,
        @Nullable Crash crash,
        CollectorSummary collector,
        HeapFigures heap,
        List<Finding> findings,
        List<Decision> decisions,
        List<Limit> limits) {
    public CheckResult {
        findings = List.copyOf(findings);
        decisions = List.copyOf(decisions);
        limits = List.copyOf(limits);
    }

    public Verdict verdict() {
        return Verdict.of(findings, limits, Severity.ERROR);
    }
}
