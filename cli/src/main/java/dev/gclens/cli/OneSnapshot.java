package dev.gclens.cli;

import dev.gclens.analyzer.Snapshot;
import dev.gclens.image.open.Snapshots;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The argument and options of a command that reads one snapshot and writes one result. */
final class OneSnapshot {
    @Parameters(
            index = "0",
            paramLabel = "SNAPSHOT",
            description = "A core, packed or not, a raw snapshot or a heap script; - is standard input.")
    private Path path = Path.of("");

    @Mixin
    private final OutputOptions output = new OutputOptions();

    @Mixin
    private final SnapshotOptions reading = new SnapshotOptions();

    String name() {
        return Snapshots.name(path);
    }

    <T> int answer(Console console, Map<Format, ReportWriter<T>> writers, Function<Snapshot, T> question) {
        return answer(console, writers, new FindingOptions(), question);
    }

    /** Opens the snapshot, and keeps it open while the answer is written. */
    <T> int answer(
            Console console,
            Map<Format, ReportWriter<T>> writers,
            FindingOptions findings,
            Function<Snapshot, T> question) {
        Outputs<T> outputs = output.plan(writers, reading.inputs(List.of(path)), console.out());
        try (Snapshot snapshot = Snapshot.open(
                path, findings.applyTo(reading.builder(console.progress())).build())) {
            outputs.write(question.apply(snapshot));
        }
        return ExitCode.OK;
    }
}
