package dev.gclens.cli;

import dev.gclens.analyzer.result.Explanation;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.dot.DotGraph;
import dev.gclens.reports.json.QueryJson;
import dev.gclens.reports.text.ExplanationText;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Say why an object is kept, or why it is not.", "Formats: text, json, dot."},
        footer = {"Example:", "  gclens why core 0x7f3a2c001040", "  gclens why core 'server->clients[2]' -o path.dot"})
final class WhyCommand implements Callable<Integer> {
    private static final Map<Format, ReportWriter<Explanation>> WRITERS = Map.of(
            Format.TEXT, ExplanationText::write,
            Format.JSON, QueryJson::explanation,
            Format.DOT, DotGraph::explanation);

    private final Console console;

    @Mixin
    private final Questioned input;

    @Parameters(index = "0+", paramLabel = "ADDRESS", description = "Any address in the process, or a variable's name.")
    private String subject = "";

    WhyCommand(Console console, Questioned input) {
        this.input = input;
        this.console = console;
    }

    @Override
    public Integer call() {
        return input.answer(console, WRITERS, snapshot -> {
            Explanation explanation = snapshot.why(subject);
            input.note(() -> List.of(explanation.address()));
            return explanation;
        });
    }
}
