package dev.gclens.cli;

import dev.gclens.analyzer.Snapshot;
import dev.gclens.image.open.Snapshots;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The argument that names one snapshot, and the options that say how to read it. */
final class SnapshotArgument {

    @Parameters(
            index = "0",
            paramLabel = "SNAPSHOT",
            description = "A core, packed or not, a raw snapshot or a heap script; - is standard input.")
    private Path path = Path.of("");

    @Mixin
    private final SnapshotOptions reading = new SnapshotOptions();

    String name() {
        return Snapshots.name(path);
    }

    boolean isStandardInput() {
        return path.toString().equals("-");
    }

    /** The files that a report must not replace. */
    List<Path> files() {
        return reading.inputs(List.of(path));
    }

    /** Checks the request, before any long work. */
    <T> Outputs<T> plan(OutputOptions output, Map<Format, ReportWriter<T>> writers, Console console) {
        return output.privateIf(reading.showsContents()).plan(writers, files(), console.out());
    }

    Snapshot open(Console console, FindingOptions findings) {
        return Snapshot.open(
                path, findings.applyTo(reading.builder(console.progress())).build());
    }
}
