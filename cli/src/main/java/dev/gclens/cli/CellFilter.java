package dev.gclens.cli;

import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.CellState;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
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

    Predicate<Cell> predicate() {
        long smallest = size == null ? minSize : Math.max(size, minSize);
        long largest = size == null ? maxSize : Math.min(size, maxSize);
        if (smallest > largest) {
            throw new UsageException("no size meets --size, --min-size and --max-size as given: leave one out");
        }
        Set<CellState> wanted = states();
        return cell -> wanted.contains(cell.state())
                && cell.size() >= smallest
                && cell.size() <= largest
                && cell.type().contains(type)
                && (kinds.isEmpty() || isWantedKind(cell.kind()));
    }

    private Set<CellState> states() {
        if (!states.isEmpty()) {
            return EnumSet.copyOf(states);
        }
        return all
                ? EnumSet.allOf(CellState.class)
                : EnumSet.of(CellState.REACHABLE, CellState.POSSIBLE, CellState.UNREACHABLE);
    }

    private boolean isWantedKind(String kind) {
        for (String wanted : kinds) {
            if (wanted.equalsIgnoreCase(kind)) {
                return true;
            }
        }
        return false;
    }
}
