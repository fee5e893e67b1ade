package dev.gclens.reports.text;

import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Crash;
import dev.gclens.reports.AnalysisReport;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;

/** The full report: the crash if there was one, the verdict and findings, then where the memory is. */
public final class AnalysisText {
    private AnalysisText() {}

    public static void write(AnalysisReport report, OutputStream out, Presentation presentation) throws IOException {
        Analysis analysis = report.analysis();
        Page page = new Page(presentation);
        Crash crash = analysis.check().crash();
        if (crash != null) {
            CrashText.write(crash, page);
        }
        GateText.write(report.gate(), "", true, page);
        FiguresText.collector(analysis, page);
        FiguresText.owners(analysis.owners(), page);
        FiguresText.heap(analysis.check().heap(), page);
        FiguresText.histogram("Objects by kind and size", "kind", analysis.sizeClasses(), page);
        FiguresText.histogram("Objects by type", "type", analysis.types(), page);
        RetainerText.write(
                analysis.retainers(), analysis.check().heap().reachable().bytes(), page);
        page.writeTo(out);
    }
}
