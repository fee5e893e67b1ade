package dev.gclens.cli;

import dev.gclens.analyzer.result.Cell;
import dev.gclens.reports.Cells;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.csv.CsvListing;
import dev.gclens.reports.json.QueryJson;
import dev.gclens.reports.text.CellsText;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {"List the heap's cells, in address order.", "Formats: text, json, csv."},
        footer = {
            "Example:",
            "  gclens objects core --state unreachable --min-size 4K",
            "  gclens objects core --all -o cells.csv"
        })
final class ObjectsCommand implements Callable<Integer> {
    private static final Map<Format, ReportWriter<Cells>> WRITERS = Map.of(
            Format.TEXT, CellsText::write,
            Format.JSON, QueryJson::cells,
            Format.CSV, CsvListing::cells);

    private final Console console;

    @Mixin
    private final CellFilter filter = new CellFilter();

    @Mixin
    private final OneSnapshot input = new OneSnapshot();

    ObjectsCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Predicate<Cell> wanted = filter.predicate();
        return input.answer(
                console,
                WRITERS,
                snapshot -> visitor -> snapshot.forEachCell(cell -> {
                    if (wanted.test(cell)) {
                        visitor.accept(cell);
                    }
                }));
    }
}
