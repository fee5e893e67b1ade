package dev.gclens.model.mark;

import dev.gclens.model.heap.CellSet;

/** Holds references back from the marker. It is asked only about those whose target is not marked yet. */
public interface EdgeFilter {
    /** Cells of which every reference is put to the filter. Of the others, only interior pointers are. */
    CellSet suspects();

    /**
     * Whether the marker should follow a reference.
     *
     * @param slot the address of the word in {@code holder}
     * @param target a {@link Location}
     */
    boolean follows(int holder, long slot, long target);
}
