package dev.gclens.analyzer;

import dev.gclens.analyzer.result.Simulation;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.open.Input.OfProcess;
import dev.gclens.image.open.Input.OfText;
import dev.gclens.image.open.Snapshots;
import dev.gclens.model.script.Script;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs heap scripts. To ask questions about the heap that one leaves, open it as a {@link Snapshot}. */
public final class Simulator {
    private Simulator() {}

    /**
     * Runs a script. The path {@code -} is standard input.
     *
     * @throws SnapshotException at the first mistake, with its line
     */
    public static Simulation run(Path path) {
        return switch (Snapshots.read(path, ImageOptions.DEFAULTS)) {
            case OfText text -> run(text.name(), text.text());
            case OfProcess process -> {
                process.image().close();
                throw new SnapshotException(
                        path + " is a snapshot of a process, not a heap script: give it to `gclens analyze`");
            }
        };
    }

    private static Simulation run(String name, String text) {
        List<Simulation.Cycle> cycles = new ArrayList<>();
        Script script = Script.run(
                name,
                text,
                cycle -> cycles.add(new Simulation.Cycle(
                        cycles.size() + 1, cycle.marked(), cycle.finalized(), cycle.freed(), cycle.freedBytes())));
        return new Simulation(cycles, script.heap());
    }
}
