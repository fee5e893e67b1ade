package dev.gclens.cli;

import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.Listing;
import dev.gclens.analyzer.result.ObjectQuery;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.csv.CsvListing;
import dev.gclens.reports.json.QueryJson;
import dev.gclens.reports.text.CellsText;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {"List the heap's cells.", "Formats: text, json, csv."},
        footer = {
            "Example:",
            "  gclens objects core --state unreachable --min-size 4K",
            "  gclens objects core --retainer cache --sort retained --limit 10",
            "  gclens objects core --all -o cells.csv"
        })
final class ObjectsCommand implements Callable<Integer> {
    private static final Map<Format, ReportWriter<Listing>> WRITERS = Map.of(
            Format.TEXT, CellsText::write,
            Format.JSON, QueryJson::cells,
            Format.CSV, CsvListing::cells);

    private static final int NAMED_ROWS = 100;

    private final Console console;

    @Mixin
    private final CellFilter filter = new CellFilter();

    @Mixin
    private final Questioned input;

    ObjectsCommand(Console console, Questioned input) {
        this.input = input;
        this.console = console;
    }

    @Override
    public Integer call() {
        ObjectQuery query = filter.query();
        return input.answer(console, WRITERS, snapshot -> {
            Listing listing = snapshot.objects(query);
            input.note(() ->
                    listing.page(0, NAMED_ROWS).stream().map(Cell::address).toList());
            return listing;
        });
    }
}
