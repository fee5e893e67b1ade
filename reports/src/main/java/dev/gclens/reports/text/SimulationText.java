package dev.gclens.reports.text;

import dev.gclens.analyzer.result.Simulation;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** A script's collections, and the heap that is left. No list is cut or wrapped, so that a test can compare it. */
public final class SimulationText {
    private SimulationText() {}

    public static void write(Simulation simulation, OutputStream out, Presentation presentation) throws IOException {
        for (Simulation.Cycle cycle : simulation.cycles()) {
            Page page = new Page(presentation);
            page.add(Colour.BOLD, "gc " + cycle.number()).line("");
            page.line("  marked: " + names(cycle.marked(), "nothing"));
            page.line("  freed: " + names(cycle.freed(), "nothing") + " (" + cycle.freedBytes()
                    + (cycle.freedBytes() == 1 ? " byte)" : " bytes)"));
            if (!cycle.finalized().isEmpty()) {
                page.line("  finalized: " + String.join(" ", cycle.finalized()));
            }
            page.writeTo(out);
        }
        Page page = new Page(presentation);
        page.line("heap: " + names(simulation.heap(), "empty"));
        page.writeTo(out);
    }

    private static String names(List<String> names, String none) {
        return names.isEmpty() ? none : String.join(" ", names);
    }
}
