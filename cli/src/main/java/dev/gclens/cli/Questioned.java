package dev.gclens.cli;

import dev.gclens.analyzer.Snapshot;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import picocli.CommandLine.Mixin;

/** The snapshot that a command asks about, and the options that say where its answer goes. */
abstract class Questioned {

    @Mixin
    final OutputOptions output = new OutputOptions();

    abstract String name();

    /** The snapshot stays open while the answer is written. */
    abstract <T> int answer(Console console, Map<Format, ReportWriter<T>> writers, Function<Snapshot, T> question);

    /** Hears of what an answer was about, by address. */
    void note(Supplier<List<Long>> addresses) {}
}
