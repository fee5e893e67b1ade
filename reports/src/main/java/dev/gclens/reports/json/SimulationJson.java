package dev.gclens.reports.json;

import dev.gclens.analyzer.result.Simulation;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;

/** The answer of {@code simulate}. */
public final class SimulationJson {
    private SimulationJson() {}

    public static void write(Simulation simulation, OutputStream out, Presentation presentation) throws IOException {
        JsonDocument.write(simulation, out, (_, json) -> {
            json.objects("collections", simulation.cycles(), SimulationJson::cycle);
            json.texts("remaining", simulation.heap());
        });
    }

    private static void cycle(Simulation.Cycle cycle, JsonDocument json) throws IOException {
        json.number("number", cycle.number());
        json.texts("marked", cycle.marked());
        json.texts("freed", cycle.freed());
        json.number("freed_bytes", cycle.freedBytes());
        json.texts("finalized", cycle.finalized());
    }
}
