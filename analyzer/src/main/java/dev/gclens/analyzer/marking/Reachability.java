package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.Census;
import dev.gclens.model.Collector;
import dev.gclens.model.Prediction;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.List;

/**
 * Which cells are kept, and how well. Each of the first five sets holds the one before it. Copy a set to change it.
 *
 * @param anchored the part of {@code alive} that hangs on no stack word or register unless that is known to be a variable
 * @param alive what the program may still use: {@code rooted}, uncollectable objects and the client data of finalizers
 * @param trusted that, and what the collector keeps for its own purposes, but for finalizers that are about to be due
 * @param finalizing that, and what those finalizers need
 * @param presumed that, and what only words keep that are merely guessed to be no references
 * @param rooted what trusted words of the roots reach: no uncollectable object or finalizer is a root here
 * @param global the part of {@code rooted} that static data and added roots reach
 * @param doubtful the words that were not followed, in the order met
 */
public record Reachability(
        Collector collector,
        CellSet anchored,
        CellSet alive,
        CellSet trusted,
        CellSet finalizing,
        CellSet presumed,
        CellSet rooted,
        CellSet global,
        List<DoubtfulWords> doubtful,
        Prediction prediction) {
    private static final List<CellState> STATES = List.of(CellState.values());

    public static Reachability of(Subject subject, Doubts doubts) {
        return new TrustedMarking(subject, doubts).run();
    }

    /** Those of a group's cells that are in a state, as bits. */
    public long cellsIn(int group, CellState state) {
        Census census = collector.census();
        long listed = census.listed().bits(group);
        long internal = census.internal().bits(group) & ~listed;
        long others = collector.heap().cellsIn(group) & ~listed & ~internal;
        long marked = prediction.kept().bits(group) | prediction.possible().bits(group);
        return switch (state) {
            case REACHABLE -> others & prediction.kept().bits(group);
            case POSSIBLE -> others & prediction.possible().bits(group);
            case UNREACHABLE -> others & ~marked & ~census.dead().bits(group);
            case FREE -> listed | (others & ~marked & census.dead().bits(group));
            case INTERNAL -> internal;
        };
    }

    public CellState state(int cell) {
        for (CellState state : STATES) {
            if ((cellsIn(cell / Heap.GROUP_SIZE, state) & 1L << cell) != 0) {
                return state;
            }
        }
        throw new IllegalArgumentException("no cell has the id " + cell);
    }
}
