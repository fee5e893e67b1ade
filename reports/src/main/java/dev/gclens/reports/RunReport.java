package dev.gclens.reports;

import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.watch.WatchResult;

/** What {@code run} saw, and what the gate made of it. */
public record RunReport(GateReport gate, WatchResult watch) {
    public boolean programFailed() {
        return watch.exitCode() != 0;
    }
}
