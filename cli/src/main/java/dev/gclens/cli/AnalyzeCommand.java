package dev.gclens.cli;

import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.result.ObjectGraph;
import dev.gclens.analyzer.result.Profile;
import dev.gclens.reports.AnalysisReport;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.dot.DotGraph;
import dev.gclens.reports.html.HtmlPages;
import dev.gclens.reports.json.AnalysisJson;
import dev.gclens.reports.json.HeapSnapshot;
import dev.gclens.reports.json.Sarif;
import dev.gclens.reports.junit.JunitXml;
import dev.gclens.reports.profile.FoldedStacks;
import dev.gclens.reports.profile.Pprof;
import dev.gclens.reports.profile.Stacks;
import dev.gclens.reports.text.AnalysisText;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "Give the full report: verdict, findings, heap figures and the largest retainers.",
            "It exits 0 whatever it finds; check is the gate.",
            "Formats: text, json, html, sarif, junit, pprof, folded, heapsnapshot, dot."
        },
        footer = {"Example:", "  gclens analyze core", "  gclens analyze core.zst --exe build/server -o report.html"})
final class AnalyzeCommand implements Callable<Integer> {
    private static final Map<Format, ReportWriter<Analyzed>> WRITERS = Map.ofEntries(
            Map.entry(Format.TEXT, ReportWriter.ofPart(Analyzed::report, AnalysisText::write)),
            Map.entry(Format.JSON, ReportWriter.ofPart(Analyzed::report, AnalysisJson::write)),
            Map.entry(Format.HTML, ReportWriter.ofPart(Analyzed::mapped, HtmlPages::analysis)),
            Map.entry(Format.SARIF, ReportWriter.ofPart(Analyzed::gate, Sarif::write)),
            Map.entry(Format.JUNIT, ReportWriter.ofPart(Analyzed::gate, JunitXml::write)),
            Map.entry(Format.PPROF, ReportWriter.ofPart(analyzed -> Stacks.ofPaths(analyzed.profile()), Pprof::write)),
            Map.entry(
                    Format.FOLDED,
                    ReportWriter.ofPart(analyzed -> Stacks.ofPaths(analyzed.profile()), FoldedStacks::write)),
            Map.entry(Format.HEAPSNAPSHOT, ReportWriter.ofPart(Analyzed::graph, HeapSnapshot::write)),
            Map.entry(Format.DOT, ReportWriter.ofPart(Analyzed::gate, DotGraph::findings)));

    private final Console console;

    @Mixin
    private final Questioned input;

    /** An open snapshot. Each format asks for what it needs, so that none pays for a dominator tree that it ignores. */
    private static final class Analyzed {
        private final String name;
        private final Snapshot snapshot;
        private @Nullable AnalysisReport report;

        Analyzed(String name, Snapshot snapshot) {
            this.name = name;
            this.snapshot = snapshot;
        }

        AnalysisReport report() {
            if (report == null) {
                report = AnalysisReport.of(name, snapshot.analyze());
            }
            return report;
        }

        Profile profile() {
            return snapshot.profile();
        }

        ObjectGraph graph() {
            return snapshot.graph();
        }

        HtmlPages.Mapped mapped() {
            return new HtmlPages.Mapped(report(), snapshot.atlas());
        }

        GateReport gate() {
            return Gate.DEFAULT.judge(name, snapshot.check());
        }
    }

    AnalyzeCommand(Console console, Questioned input) {
        this.input = input;
        this.console = console;
    }

    @Override
    public Integer call() {
        return input.answer(console, WRITERS, snapshot -> new Analyzed(input.name(), snapshot));
    }
}
