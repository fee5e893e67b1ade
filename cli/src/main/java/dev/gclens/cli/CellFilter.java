package dev.gclens.cli;

import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.ObjectQuery;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose cells. A cell must meet all that are given. */
final class CellFilter {
    @Option(names = "--all", description = "Add the free cells and the collector's own.")
    private boolean all;

    @Option(
            names = "--state",
            paramLabel = "STATE",
            split = ",",
            description = "Only these states: reachable, possible, unreachable, free, internal.")
    private List<CellState> states = new ArrayList<>();

    @Option(
            names = "--kind",
            paramLabel = "KIND",
            split = ",",
            description = "Only these kinds, as the listing names them.")
    private List<String> kinds = new ArrayList<>();

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "Only cells of this size.")
    private @Nullable Long size;

    @Option(
            names = "--min-size",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "Only cells of at least this size.")
    private long minSize;

    @Option(
            names = "--max-size",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "Only cells of at most this size.")
    private long maxSize = Long.MAX_VALUE;

    @Option(names = "--type", paramLabel = "TEXT", description = "Only cells whose type's name contains TEXT.")
    private String type = "";

    @Option(
            names = "--site",
            paramLabel = "TEXT",
            description = "Only objects whose allocation site contains TEXT, such as a function or list.c:12.")
    private String site = "";

    @Option(names = "--retainer", paramLabel = "WHAT", description = "Only what this root, variable or object retains.")
    private String retainer = "";

    @Option(
            names = "--directly",
            description = "With --retainer: only what hangs from it with no other object between.")
    private boolean directly;

    @Option(
            names = "--sort",
            paramLabel = "ORDER",
            description = "address (the default), or the largest first: size or retained.")
    private ObjectQuery.Order order = ObjectQuery.Order.ADDRESS;

    ObjectQuery query() {
        if (directly && retainer.isEmpty()) {
            throw new UsageException("--directly needs --retainer: name the root, variable or object");
        }
        long smallest = size == null ? minSize : Math.max(size, minSize);
        long largest = size == null ? maxSize : Math.min(size, maxSize);
        if (smallest > largest) {
            throw new UsageException("no size meets --size, --min-size and --max-size as given: leave one out");
        }
        return new ObjectQuery(states(), kinds, smallest, largest, type, false, site, retainer, directly, order);
    }

    private Set<CellState> states() {
        if (!states.isEmpty()) {
            return EnumSet.copyOf(states);
        }
        return all ? EnumSet.allOf(CellState.class) : ObjectQuery.OBJECTS.states();
    }
}
