package dev.gclens.model;

import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import java.util.ArrayList;
import java.util.List;

/**
 * The addresses that are the collector's.
 *
 * @param sections the heap, free blocks included
 * @param bookkeeping headers, indices and stacks outside the heap, whose pointers are no references
 * @param stacks the part of that which is a runtime's stacks
 * @param variables the collector's own static data, as far as it can be told from the program's
 * @param window the values that the collector looks at twice
 * @param unmapped free blocks that were given back to the system
 * @param blackListed free blocks that the collector avoids, because stray words pointed there
 */
public record Territory(
        RangeSet sections,
        RangeSet bookkeeping,
        RangeSet stacks,
        RangeSet variables,
        Range window,
        RangeSet unmapped,
        RangeSet blackListed) {

    /** For a collector that has nothing but its heap. */
    public static Territory of(List<Range> heap) {
        RangeSet sections = new RangeSet(heap);
        return new Territory(
                sections,
                RangeSet.EMPTY,
                RangeSet.EMPTY,
                RangeSet.EMPTY,
                sections.bounds(),
                RangeSet.EMPTY,
                RangeSet.EMPTY);
    }

    public Territory withBookkeeping(List<Range> more) {
        List<Range> all = new ArrayList<>(bookkeeping.ranges());
        all.addAll(more);
        return new Territory(sections, new RangeSet(all), stacks, variables, window, unmapped, blackListed);
    }

    Territory withStacks(List<Range> more) {
        return new Territory(
                sections,
                withBookkeeping(more).bookkeeping,
                new RangeSet(more),
                variables,
                window,
                unmapped,
                blackListed);
    }
}
