package dev.gclens.analyzer.leaks;

import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Range;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;

/**
 * Recognises a leak that is bdwgc's own. A collection drops the free lists, and sweeps later. If the next one comes
 * first and a stale word points to a free uncollectable cell, that cell and the rest of its old list are marked for good.
 */
final class RevivedCells {
    private static final int MAX_LISTS = 4;
    private static final int MAX_SMALL_CELL = 2048;

    private RevivedCells() {}

    /** Whether the cells form a few free lists: empty but for a link, which the allocator points to lower addresses. */
    static boolean explain(Subject subject, CellSet cells) {
        if (subject.declarations().isPresent()) {
            return false;
        }
        Heap heap = subject.heap();
        // A new block is marked whole before its free list is built.
        boolean inHand = true;
        int ends = 0;
        int descent = 0;
        for (int cell = cells.next(0); cell >= 0; cell = cells.next(cell + 1)) {
            long link = heap.word(cell, 0);
            int next = heap.cellStartingAt(link);
            boolean isLink = link == 0 || (next >= 0 && heap.size(next) == heap.size(cell));
            if (!isLink || heap.size(cell) > MAX_SMALL_CELL || !isEmptyBeyondLink(subject, heap.range(cell))) {
                return false;
            }
            ends += next < 0 || !cells.contains(next) ? 1 : 0;
            inHand &= subject.calls().isInHand(cell);
            descent += next < cell ? 1 : -1;
        }
        return inHand || (ends <= MAX_LISTS && descent > 0 && !subject.census().neverReused());
    }

    private static boolean isEmptyBeyondLink(Subject subject, Range cell) {
        boolean[] empty = {true};
        subject.memory().forEachWord(cell, (slot, _) -> empty[0] &= slot == cell.start());
        return empty[0];
    }
}
