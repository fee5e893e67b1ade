package dev.gclens.model.script;

import dev.gclens.image.SnapshotException;
import dev.gclens.model.Collector;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** A heap script that has been run to its end. */
public final class Script {
    /** Each collection visits every object and link. This bounds their sum, and with it the time and the output. */
    private static final long MAX_VISITS = 100_000_000;

    /** What an image costs however small it is, in visits. */
    private static final int VISITS_PER_COLLECTION = 100;

    private final String name;
    private final World world = new World();
    private int collections;
    private long visits;

    private Script(String name) {
        this.name = name;
    }

    /**
     * Runs the commands, and tells {@code listener} of each collection.
     *
     * @param name what a mistake calls the script
     * @throws SnapshotException at the first mistake, with its line
     */
    public static Script run(String name, String text, Consumer<Cycle> listener) {
        Script script = new Script(name);
        int number = 0;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            Line line = Line.of(name, ++number, lines.next());
            if (line.words().isEmpty()) {
                continue;
            }
            Verb verb = Verb.of(line);
            if (verb == Verb.GC) {
                listener.accept(script.collect(line));
            } else {
                script.world.obey(verb, line);
            }
        }
        return script;
    }

    /** The names of the objects that are left, in allocation order. */
    public List<String> heap() {
        return world.objects().stream().map(object -> object.name).toList();
    }

    /**
     * The process as the script leaves it. The caller closes its image.
     *
     * @throws SnapshotException if the script made nothing, as an empty file that was meant to be a core does
     */
    public Collector collector() {
        if (world.live.isEmpty() && world.freed.isEmpty()) {
            throw new SnapshotException(name + " is empty of objects: give a core, or a script that uses `new`");
        }
        return new Scene(world, world.freed.values()).collector(name.substring(name.lastIndexOf('/') + 1), collections);
    }

    private Cycle collect(Line line) {
        collections++;
        visits += VISITS_PER_COLLECTION;
        for (Node node : world.live.values()) {
            visits += 1 + node.links().size();
        }
        if (visits > MAX_VISITS) {
            throw line.mistake(
                    "the collections visit over 100 million objects and links in all, the limit: collect less often");
        }
        return new Collecting(world).run();
    }
}
