package dev.gclens.cli;

import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.result.Inspection;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.json.InspectionJson;
import dev.gclens.reports.text.InspectionText;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Show an object or a variable: its fields, what it points to, and what points to it.",
            "A pointer stands for its target. Values other than pointers need --show-contents.",
            "Formats: text, json."
        },
        footer = {
            "Example:",
            "  gclens show core 'server->clients[2]'",
            "  gclens show core '0x7f3a2c001040->+8' --show-contents"
        })
final class ShowCommand implements Callable<Integer> {
    private static final Map<Format, ReportWriter<Inspection>> WRITERS =
            Map.of(Format.TEXT, InspectionText::write, Format.JSON, InspectionJson::write);

    private final Console console;

    @Mixin
    private final Questioned input;

    @Parameters(
            index = "0+",
            paramLabel = "WHAT",
            description = "An address or a variable, and perhaps a way on from it.")
    private String what = "";

    @Option(
            names = "--from",
            paramLabel = "OFFSET",
            converter = Converters.Size.class,
            description = "Begin with the field at this offset, in bytes.")
    private long from;

    ShowCommand(Console console, Questioned input) {
        this.console = console;
        this.input = input;
    }

    @Override
    public Integer call() {
        return input.answer(console, WRITERS, snapshot -> {
            Inspection inspection = snapshot.show(what, from, input.output.limitOr(Snapshot.USUAL_ROWS));
            input.note(() -> List.of(inspection.address()));
            return inspection;
        });
    }
}
