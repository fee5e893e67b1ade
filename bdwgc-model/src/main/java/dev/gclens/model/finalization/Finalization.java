package dev.gclens.model.finalization;

import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.mark.EdgeFilter;
import dev.gclens.model.mark.Marker;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.List;

/**
 * A collector's finalizers and weak links.
 *
 * @param queued those whose objects died in an earlier collection, and that have not run yet
 * @param keepsChildren whether an unordered object's children survive until its finalizer has run
 * @param weakLinks the addresses of the registered disappearing links
 * @param shortLinks those of them that are cleared before finalization can revive their objects
 */
public record Finalization(
        List<Finalizer> registered,
        List<Finalizer> queued,
        Queue queue,
        boolean keepsChildren,
        RangeSet weakLinks,
        List<ShortLink> shortLinks) {

    public static final Finalization NONE =
            new Finalization(List.of(), List.of(), Queue.FRESH, true, RangeSet.EMPTY, List.of());

    /**
     * A word that is zeroed when the {@code cell} that it was registered with dies, whatever it holds by then.
     *
     * @param silences the words that are then no references: the link, or all of a cell whose layout it points to
     */
    public record ShortLink(Range silences, int cell) {}

    /** What is known of how the queued finalizers are served. */
    public enum Queue {
        /** All were queued by the latest collection. */
        FRESH,
        /** Some have waited through a whole collection, but something may be about to run them. */
        LAGGING,
        /** Some have waited through a whole collection, and only the program's own call would run them. */
        NEGLECTED
    }

    /** Marks what finalization keeps for one more collection, given that all else is marked. Removes any filter. */
    public void mark(Marker marker, Heap heap) {
        if (registered.isEmpty()) {
            marker.filterBy(null);
            return;
        }
        ClearedLinks cleared = clearedLinks(marker.marks(), heap);
        marker.filterBy(cleared);
        // The table's order counts: an object that an earlier one reaches is scanned by its layout alone.
        for (Finalizer finalizer : registered) {
            int cell = finalizer.cell();
            if (finalizer.ordering() != Ordering.NONE && !marker.marks().contains(cell)) {
                if (finalizer.ordering() == Ordering.IGNORE_SELF) {
                    markIgnoringLayout(marker, heap, cell, cleared.links);
                }
                marker.mark(cell);
                marker.drain();
            }
        }
        if (keepsChildren) {
            for (Finalizer finalizer : registered) {
                marker.mark(finalizer.cell());
            }
        }
        marker.drain();
        marker.filterBy(null);
        for (Finalizer finalizer : registered) {
            marker.marks().add(finalizer.cell());
        }
    }

    /** The registered finalizers whose objects are not among the {@code marks}, and which may be IGNORE_SELF. */
    public List<Finalizer> dyingThatMayIgnoreSelf(CellSet marks) {
        List<Finalizer> dying = new ArrayList<>();
        for (Finalizer finalizer : registered) {
            if (finalizer.ordering() != Ordering.NORMAL
                    && finalizer.ordering() != Ordering.NONE
                    && !marks.contains(finalizer.cell())) {
                dying.add(finalizer);
            }
        }
        return dying;
    }

    /** IGNORE_SELF cannot read a descriptor, so it scans the whole of a cell that has one. */
    private static void markIgnoringLayout(Marker marker, Heap heap, int cell, RangeSet cleared) {
        if (heap.scanLength(cell) < 0) {
            Range words = heap.range(cell);
            long end = words.end()
                    - (cleared.contains(words.end() - 1) ? heap.memory().wordSize() : 0);
            marker.markFrom(Root.of(RootKind.UNKNOWN, "", new Range(words.start(), end)));
        }
    }

    private ClearedLinks clearedLinks(CellSet marks, Heap heap) {
        CellSet holders = heap.noCells();
        List<Range> links = new ArrayList<>();
        for (ShortLink link : shortLinks) {
            int holder = heap.cellAt(link.silences.start());
            if (holder >= 0 && !marks.contains(link.cell)) {
                holders.add(holder);
                links.add(link.silences);
            }
        }
        return new ClearedLinks(holders, new RangeSet(links));
    }

    /** A link that holds a plain pointer is an ordinary reference, until it is cleared. */
    private record ClearedLinks(CellSet suspects, RangeSet links) implements EdgeFilter {
        @Override
        public boolean follows(int holder, long slot, long target) {
            return !links.contains(slot);
        }
    }
}
