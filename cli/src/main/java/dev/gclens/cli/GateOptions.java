package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.gate.Baseline;
import dev.gclens.analyzer.gate.Checked;
import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.gate.Suppression;
import dev.gclens.analyzer.gate.SuppressionFile;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.dot.DotGraph;
import dev.gclens.reports.html.HtmlPages;
import dev.gclens.reports.json.GateJson;
import dev.gclens.reports.json.Sarif;
import dev.gclens.reports.junit.JunitXml;
import dev.gclens.reports.text.GateText;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which results pass. */
final class GateOptions {
    static final Map<Format, ReportWriter<GateReport>> WRITERS = Map.of(
            Format.TEXT, GateText::write,
            Format.JSON, GateJson::write,
            Format.HTML, HtmlPages::gate,
            Format.SARIF, Sarif::write,
            Format.JUNIT, JunitXml::write,
            Format.DOT, DotGraph::findings);

    @Option(
            names = "--suppressions",
            paramLabel = "FILE",
            description = "Accept the findings that FILE describes. Repeatable.")
    private List<Path> suppressions = new ArrayList<>();

    @Option(
            names = "--baseline",
            paramLabel = "FILE",
            description = "Accept the findings recorded in FILE, and fail on new ones.")
    private @Nullable Path baseline;

    @Option(
            names = "--write-baseline",
            paramLabel = "FILE",
            description = "Record the present findings in FILE, and accept them.")
    private @Nullable Path newBaseline;

    @Option(
            names = "--fail-on",
            paramLabel = "SEVERITY",
            description = "The mildest severity that fails: error (the default), warning or note.")
    private Severity failOn = Severity.ERROR;

    @Option(
            names = "--max-live",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "Fail if more than SIZE is reachable, as in 200M.")
    private @Nullable Long maxLive;

    private @Nullable OutputFile baselineFile;

    @FunctionalInterface
    private interface EntryReader {
        List<Suppression> read(Path file) throws IOException;
    }

    /** The files that a report must not replace. */
    List<Path> files() {
        List<Path> files = new ArrayList<>(suppressions);
        Optional.ofNullable(baseline).or(() -> Optional.ofNullable(newBaseline)).ifPresent(files::add);
        return files;
    }

    /** Reads the files, before any long work. {@code inputs} are the others that the command reads. */
    Gate gate(List<Path> inputs) {
        if (newBaseline != null) {
            if (baseline != null) {
                throw new UsageException("--write-baseline records every finding afresh: leave out --baseline");
            }
            List<Path> allInputs = new ArrayList<>(inputs);
            allInputs.addAll(suppressions);
            baselineFile = new OutputFile(newBaseline, allInputs, false);
        }
        List<Suppression> entries = new ArrayList<>();
        for (Path file : suppressions) {
            entries.addAll(read(file, SuppressionFile::read));
        }
        if (baseline != null) {
            entries.addAll(read(baseline, Baseline::read));
        }
        return new Gate(entries, failOn, maxLive == null ? OptionalLong.empty() : OptionalLong.of(maxLive));
    }

    /** Judges the results, after recording and accepting their findings if a new baseline was asked for. */
    GateReport judge(Gate gate, List<Checked> results, List<Limit> generalLimits) {
        GateReport report = gate.judge(results, generalLimits);
        if (baselineFile == null || results.isEmpty()) {
            return report;
        }
        String text = Baseline.text(report);
        baselineFile.write(out -> out.write(text.getBytes(UTF_8)));
        List<Suppression> entries = new ArrayList<>(gate.entries());
        entries.addAll(Baseline.parse(String.valueOf(newBaseline), text));
        return new Gate(entries, gate.failOn(), gate.maxLiveBytes()).judge(results, generalLimits);
    }

    private static List<Suppression> read(Path file, EntryReader reader) {
        try {
            return reader.read(file);
        } catch (IOException failure) {
            throw UsageException.cannot("read " + file, failure);
        }
    }
}
