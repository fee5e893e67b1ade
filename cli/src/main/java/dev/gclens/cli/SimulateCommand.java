package dev.gclens.cli;

import dev.gclens.analyzer.Simulator;
import dev.gclens.analyzer.result.Simulation;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.json.SimulationJson;
import dev.gclens.reports.text.SimulationText;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Run a heap script through the marker, and show each collection.",
            "One command a line: new NAME SIZE, link A B, unlink A B, root NAME, unroot NAME, gc;"
                    + " also atomic NAME SIZE, buffer NAME, int A B, interior A B OFFSET, finalizer NAME, pin NAME,"
                    + " unpin NAME.",
            "Formats: text, json."
        },
        footer = {"Example:", "  gclens simulate examples/scripts/cycle.heap"})
final class SimulateCommand implements Callable<Integer> {
    private static final Map<Format, ReportWriter<Simulation>> WRITERS =
            Map.of(Format.TEXT, SimulationText::write, Format.JSON, SimulationJson::write);

    private final Console console;

    @Parameters(paramLabel = "SCRIPT", description = "A heap script; - is standard input.")
    private Path script = Path.of("");

    @Mixin
    private final OutputOptions output = new OutputOptions();

    SimulateCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        output.plan(WRITERS, List.of(script), console.out()).write(Simulator.run(script));
        return ExitCode.OK;
    }
}
