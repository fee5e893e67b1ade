package dev.gclens.reports;

import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.result.Analysis;

/** An analysis, and what the gate made of its findings. */
public record AnalysisReport(Analysis analysis, GateReport gate) {
    /** Judges the analysis on the default terms. The source names the snapshot. */
    public static AnalysisReport of(String source, Analysis analysis) {
        return new AnalysisReport(analysis, Gate.DEFAULT.judge(source, analysis.check()));
    }
}
