package dev.gclens.cli;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.diff.Comparison;
import dev.gclens.analyzer.result.Profile;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.open.Snapshots;
import dev.gclens.reports.DiffReport;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.html.HtmlPages;
import dev.gclens.reports.json.DiffJson;
import dev.gclens.reports.text.DiffText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Say what grew between two snapshots, and through which variable or field.",
            "They may be of one run or of two.",
            "Formats: text, json, html."
        },
        footer = {
            "Example:",
            "  gclens diff before.core after.core",
            "  gclens diff 100.core 10000.core --max-growth 1M"
        })
final class DiffCommand implements Callable<Integer> {
    private static final Map<Format, ReportWriter<DiffReport>> WRITERS = Map.of(
            Format.TEXT, DiffText::write,
            Format.JSON, DiffJson::write,
            Format.HTML, HtmlPages::diff);

    private final Console console;

    @Parameters(index = "0", paramLabel = "OLD", description = "The earlier snapshot.")
    private Path older = Path.of("");

    @Parameters(index = "1", paramLabel = "NEW", description = "The later one.")
    private Path newer = Path.of("");

    @Option(
            names = "--max-growth",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "Exit 1 if one container, or the whole reachable heap, grew by more than this.")
    private @Nullable Long maxGrowth;

    @Mixin
    private final OutputOptions output = new OutputOptions();

    @Mixin
    private final SnapshotOptions reading = new SnapshotOptions();

    DiffCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (older.toString().equals("-") && older.equals(newer)) {
            throw new UsageException("standard input can hold only one of the snapshots: name a file for the other");
        }
        Outputs<DiffReport> outputs = output.plan(WRITERS, reading.inputs(List.of(older, newer)), console.out());
        Options options = reading.builder(console.progress()).build();
        DiffReport report = new DiffReport(
                Snapshots.name(older),
                Snapshots.name(newer),
                Comparison.of(profile(older, options), profile(newer, options)),
                maxGrowth == null ? OptionalLong.empty() : OptionalLong.of(maxGrowth));
        outputs.write(report);
        if (outputs.onlyFiles()) {
            console.say(DiffText.summary(report));
        }
        return ExitCode.of(report.verdict());
    }

    private static Profile profile(Path path, Options options) {
        try (Snapshot snapshot = Snapshot.open(path, options)) {
            return snapshot.profile();
        } catch (SnapshotException failure) {
            throw new SnapshotException(SnapshotFiles.naming(path, failure), failure);
        }
    }
}
