package dev.gclens.analyzer.leaks;

import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Range;
import dev.gclens.model.Family;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;

/**
 * Recognises a leak that is bdwgc's own. A collection drops the free lists, and sweeps later. If the next one comes
 * first and a stale word points to a free uncollectable cell, that cell and the rest of its old list are marked for good.
 */
final class RevivedCells {
    /** So many cells that are all zeros may each be the last of a list. */
    private static final int MAX_LONE_CELLS = 4;

    private RevivedCells() {}

    /** Those of the cells that are on free lists: empty but for a link to another cell of their size. */
    static CellSet among(Subject subject, CellSet cells) {
        Heap heap = subject.heap();
        CellSet listed = heap.noCells();
        CellSet lone = heap.noCells();
        cells.forEach(cell -> {
            // A new block is marked whole before its free list is built.
            boolean isNew = subject.calls().isInHand(cell);
            boolean mayBeFree = subject.collector().family() instanceof Family.Bdwgc
                    && (isNew || !subject.census().neverReused());
            if (mayBeFree && heap.size(cell) <= heap.largestSmall() && isEmptyBeyondLink(subject, heap.range(cell))) {
                int next = heap.cellStartingAt(heap.word(cell, 0));
                if (next >= 0 && heap.size(next) == heap.size(cell) && isEmptyBeyondLink(subject, heap.range(next))) {
                    listed.add(cell);
                    listed.add(next);
                } else if (heap.word(cell, 0) == 0
                        || (next >= 0 && heap.kind(next).equals(heap.kind(cell)))) {
                    (isNew ? listed : lone).add(cell);
                }
            }
        });
        lone.removeAll(listed);
        return lone.size() <= MAX_LONE_CELLS + listed.size() ? listed.addAll(lone) : listed;
    }

    private static boolean isEmptyBeyondLink(Subject subject, Range cell) {
        return subject.memory().find(cell, (slot, _) -> slot != cell.start()).isEmpty();
    }
}
