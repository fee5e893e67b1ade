package dev.gclens.reports.json;

import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.reports.AnalysisReport;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;

/** The full report: that of the gate, and where the memory is. */
public final class AnalysisJson {
    private AnalysisJson() {}

    public static void write(AnalysisReport report, OutputStream out, Presentation presentation) throws IOException {
        JsonDocument.write(report, out, AnalysisJson::fields);
    }

    public static void fields(AnalysisReport report, JsonDocument json) throws IOException {
        Analysis analysis = report.analysis();
        GateJson.fields(report.gate(), json);
        json.objects("owners", analysis.owners(), AnalysisJson::owner);
        json.objects("size_classes", analysis.sizeClasses(), AnalysisJson::row);
        json.objects("types", analysis.types(), AnalysisJson::row);
        json.objects("retainers", analysis.retainers(), AnalysisJson::retainer);
    }

    private static void owner(Analysis.Owner owner, JsonDocument json) throws IOException {
        json.text("name", owner.name());
        json.number("mapped_bytes", owner.mappedBytes());
        json.number("resident_bytes", owner.residentBytes());
    }

    private static void row(Analysis.HistogramRow row, JsonDocument json) throws IOException {
        json.text("name", row.name());
        json.number("cell_size", row.cellSize());
        json.tally("reachable", row.reachable());
        json.tally("unreachable", row.unreachable());
    }

    private static void retainer(Retainer retainer, JsonDocument json) throws IOException {
        json.text("name", retainer.name());
        json.address("address", retainer.address());
        json.text("key", retainer.key());
        json.text("field", retainer.field());
        json.tally("own", retainer.own());
        json.tally("retained", retainer.retained());
        json.flag("doubtful", retainer.doubtful());
        json.objects("children", retainer.children(), AnalysisJson::retainer);
    }
}
