package dev.gclens.reports.json;

import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.gate.Suppression;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.CollectorSummary;
import dev.gclens.analyzer.result.Crash;
import dev.gclens.analyzer.result.HeapFigures;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;

/** The report of a gate. It has the same shape for one snapshot as for many. */
public final class GateJson {
    /** Stands in where nothing could be checked, so that readers need no special case. */
    private static final HeapFigures NO_HEAP =
            new HeapFigures(0, Tally.NONE, Tally.NONE, Tally.NONE, Tally.NONE, 0, 0, 0);

    private GateJson() {}

    public static void write(GateReport report, OutputStream out, Presentation presentation) throws IOException {
        JsonDocument.write(report, out, GateJson::fields);
    }

    public static void fields(GateReport report, JsonDocument json) throws IOException {
        json.text("verdict", report.verdict().label());
        if (report.worst().isPresent()) {
            figures(report.worst().get().result(), json);
        } else {
            json.object("collector", () -> json.text("name", "none"));
            json.object("heap", () -> heap(NO_HEAP, json));
        }
        json.objects("findings", report.findings(), (located, _) -> {
            FindingJson.fields(located.finding(), json);
            json.text("source", located.judgement().source());
        });
        json.objects("decisions", report.decisions(), (decision, _) -> {
            FindingJson.evidence(decision.evidence(), json);
            json.number("holders", decision.holders());
        });
        json.texts("limits", report.limits().stream().map(Limit::text).toList());
        json.texts("broken_budgets", report.brokenBudgets());
        json.objects("suppressed", report.suppressed(), (suppressed, _) -> {
            FindingJson.fields(suppressed.finding(), json);
            json.object("entry", () -> entry(suppressed.entry(), json));
        });
        json.objects("unused_entries", report.unused(), GateJson::entry);
        json.objects("snapshots", report.judgements(), (judgement, _) -> {
            json.text("source", judgement.source());
            json.text("verdict", judgement.verdict().label());
            json.tally("reachable", judgement.result().heap().reachable());
        });
    }

    private static void figures(CheckResult result, JsonDocument json) throws IOException {
        json.text("program", result.program());
        json.text("architecture", result.architecture());
        Crash crash = result.crash();
        if (crash != null) {
            json.object("crash", () -> crash(crash, json));
        }
        json.object("collector", () -> collector(result.collector(), json));
        json.object("heap", () -> heap(result.heap(), json));
    }

    private static void crash(Crash crash, JsonDocument json) throws IOException {
        json.text("signal", crash.signal());
        json.text("thread", crash.thread());
        if (crash.faultAddress().isPresent()) {
            json.address("fault_address", crash.faultAddress().getAsLong());
        }
        json.text("place", crash.place());
        json.text("explanation", crash.explanation());
    }

    private static void collector(CollectorSummary collector, JsonDocument json) throws IOException {
        json.text("name", collector.name());
        json.text("version", collector.version());
        json.text("runtime", collector.runtime());
        json.texts("settings", collector.settings());
        json.text("phase", collector.phase());
        json.number("collections", collector.collections());
        json.number("bytes_since_collection", collector.bytesSinceCollection());
        json.number("collection_threshold_bytes", collector.collectionThreshold());
        if (!collector.figures().isEmpty()) {
            json.objects("figures", collector.figures(), (figure, _) -> {
                json.text("name", figure.name());
                json.number("value", figure.value());
                json.text("description", figure.description());
            });
        }
    }

    private static void heap(HeapFigures heap, JsonDocument json) throws IOException {
        json.number("size_bytes", heap.sizeBytes());
        json.tally("reachable", heap.reachable());
        json.tally("possible", heap.possible());
        json.tally("unreachable", heap.unreachable());
        json.tally("internal", heap.internal());
        json.number("free_bytes", heap.freeBytes());
        json.number("unmapped_bytes", heap.unmappedBytes());
        json.number("black_listed_bytes", heap.blackListedBytes());
    }

    private static void entry(Suppression entry, JsonDocument json) throws IOException {
        json.text("origin", entry.origin());
        json.text("reason", entry.reason());
    }
}
