package dev.gclens.model;

import dev.gclens.image.RangeSet;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.roots.Root;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The kind of collector, with what only that kind has. */
public sealed interface Family {
    /** Present if the heap is stated, so that nothing about it need be guessed. */
    default Optional<Declarations> declarations() {
        return switch (this) {
            case Precise precise -> Optional.of(precise.stated());
            case Scripted scripted -> Optional.of(scripted.stated());
            case Bdwgc _, Forge _ -> Optional.empty();
        };
    }

    /**
     * The Boehm-Demers-Weiser collector.
     *
     * @param storedMarks those of the blocks that have not been swept, and so all of them at the end of marking
     * @param clearingFlag the address of the int that says whether pointer-free cells are cleared
     * @param everAdded the roots that the program has added, with those that it has only lately removed
     * @param markers the ids of its own threads
     *
     */
    record Bdwgc(
            CellSet storedMarks, long clearingFlag, RangeSet everAdded, Set<Integer> markers, LiveHeap.Layout layout)
            implements Family {}

    /** The collector of the Forge language, which scans no object. The figures are its own counters. */
    record Forge(long allocations, long frees, long liveBytes) implements Family {}

    /**
     * A precise collector that a manifest describes. Its pinned objects are the uncollectable ones.
     *
     * @param moving whether it may move an object that is not pinned
     * @param threads the stacks and registers, which only a conservative collector would scan
     */
    record Precise(Declarations stated, boolean moving, List<Root> threads) implements Family {}

    /** The conservative collector of a heap script. Its pinned objects are the uncollectable ones. */
    record Scripted(Declarations stated) implements Family {}
}
