package dev.gclens.model;

import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.List;

/**
 * What the collector's own records say of its cells.
 *
 * @param listed on a free list, and so free whatever points to them
 * @param dead found dead by the last collection and not yet swept; a stale pointer revives one
 * @param internal the collector's bookkeeping
 * @param uncollectable allocated cells that are roots until they are freed
 * @param alwaysScanned cells whose contents are roots though they may die themselves
 * @param frees what the program itself has released
 * @param neverReused whether no block has been freed yet, so that a pointer-free cell never held another kind of object
 * @param findsLeaks whether the program is meant to free each object, so that garbage is a leak
 */
public record Census(
        CellSet listed,
        CellSet dead,
        CellSet internal,
        CellSet uncollectable,
        CellSet alwaysScanned,
        Frees frees,
        boolean neverReused,
        boolean findsLeaks) {

    /**
     * What {@code GC_free} and {@code GC_realloc} have released, as far as the snapshot shows.
     *
     * @param cells free cells that no collection need have found dead
     * @param bytes how much was released since the last collection, large objects included
     * @param badLinks the free cells whose link leads to no cell of their size
     */
    public record Frees(CellSet cells, long bytes, List<Integer> badLinks) {
        public static Frees none(Heap heap) {
            return new Frees(heap.noCells(), 0, List.of());
        }
    }

    Census withListed(CellSet more) {
        return new Census(
                listed.copy().addAll(more),
                dead,
                internal,
                uncollectable,
                alwaysScanned,
                frees,
                neverReused,
                findsLeaks);
    }

    public boolean isAllocated(int cell) {
        return !listed.contains(cell) && !dead.contains(cell);
    }

    /** Those of a group's {@code cells} that are the program's objects. */
    public long objectsAmong(int group, long cells) {
        return cells & ~(listed.bits(group) | dead.bits(group) | internal.bits(group));
    }

    public boolean isObject(int cell) {
        return objectsAmong(cell >>> 6, 1L << cell) != 0;
    }
}
