package dev.gclens.cli;

import dev.gclens.analyzer.Snapshot;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import java.util.Map;
import java.util.function.Function;
import picocli.CommandLine.Mixin;

/** A snapshot that is opened for one question. */
class OneSnapshot extends Questioned {

    @Mixin
    private final SnapshotArgument argument = new SnapshotArgument();

    /** With the options that change what counts as a finding. */
    static final class Judged extends OneSnapshot {
        @Mixin
        private final FindingOptions findings = new FindingOptions();

        @Override
        FindingOptions findings() {
            return findings;
        }
    }

    FindingOptions findings() {
        return new FindingOptions();
    }

    @Override
    String name() {
        return argument.name();
    }

    @Override
    <T> int answer(Console console, Map<Format, ReportWriter<T>> writers, Function<Snapshot, T> question) {
        Outputs<T> outputs = argument.plan(output, writers, console);
        try (Snapshot snapshot = argument.open(console, findings())) {
            outputs.write(question.apply(snapshot));
        }
        return ExitCode.OK;
    }
}
