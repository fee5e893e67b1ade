package dev.gclens.cli;

import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.result.RootRange;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.csv.CsvListing;
import dev.gclens.reports.json.QueryJson;
import dev.gclens.reports.text.RootsText;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "List the scanned and the unscanned ranges, and what each alone retains.",
            "Formats: text, json, csv."
        },
        footer = {"Example:", "  gclens roots core", "  gclens roots core -o roots.csv"})
final class RootsCommand implements Callable<Integer> {
    private static final Map<Format, ReportWriter<List<RootRange>>> WRITERS = Map.of(
            Format.TEXT, RootsText::write,
            Format.JSON, QueryJson::roots,
            Format.CSV, CsvListing::roots);

    private final Console console;

    @Mixin
    private final Questioned input;

    RootsCommand(Console console, Questioned input) {
        this.input = input;
        this.console = console;
    }

    @Override
    public Integer call() {
        return input.answer(console, WRITERS, Snapshot::roots);
    }
}
