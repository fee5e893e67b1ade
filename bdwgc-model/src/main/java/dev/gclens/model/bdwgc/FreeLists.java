package dev.gclens.model.bdwgc;

import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.ArrayList;
import java.util.List;

/** Gathers the cells on the global and the thread-local free lists. A cell's first word links to the next. */
final class FreeLists {
    /** A row for each of three kinds, and one for gcj objects. */
    private static final int THREAD_LOCAL_ROWS = 4;

    private final Tables tables;
    private final Heap heap;
    private final CellSet cells;
    private final CellSet newest;
    private final List<Integer> badLinks = new ArrayList<>();
    private int broken;

    FreeLists(Tables tables, Heap heap, List<ThreadRecord> threads) {
        this.tables = tables;
        this.heap = heap;
        this.cells = heap.noCells();
        this.newest = heap.noCells();
        for (KindTable.Entry kind : tables.kinds().kinds()) {
            for (int granules = 1; granules < tables.geometry().sizeClasses(); granules++) {
                walk(
                        tables.field(kind.freeLists(), granules),
                        granules,
                        tables.arrays().bytesFreedSinceCollection());
            }
        }
        for (ThreadRecord thread : threads) {
            if (!thread.finished()) {
                walkThreadLocal(thread);
            }
        }
    }

    CellSet cells() {
        return cells;
    }

    /** GC_free puts a cell at the head of a global list, so what it has freed since the last collection is among these. */
    CellSet newest() {
        return newest;
    }

    /** How many lists lead to something that is no cell of their size: the program wrote to a free cell. */
    int broken() {
        return broken;
    }

    /** The last sound cell of each such list. */
    List<Integer> badLinks() {
        return badLinks;
    }

    /** A slot holds a list or a small counter. Build options move the rows back by up to two words. */
    private void walkThreadLocal(ThreadRecord thread) {
        int columns = tables.geometry().threadLocalClasses();
        int record = heap.cellAt(thread.address());
        long words = record < 0
                ? Long.MAX_VALUE
                : heap.size(record) / tables.geometry().word();
        int first = thread.freeListsPosition() - 2;
        for (int slot = 0; slot < THREAD_LOCAL_ROWS * columns + 2 && first + slot < words; slot++) {
            long list = tables.field(thread.address(), first + slot);
            int cell = heap.cellStartingAt(list);
            long granules = cell < 0 ? 0 : heap.size(cell) / tables.geometry().granule();
            boolean fits = false;
            for (int shift = 0; shift <= Math.min(2, slot); shift++) {
                fits |= granules == Math.max(1, (slot - shift) % columns);
            }
            if (fits && !cells.contains(cell)) {
                walk(list, (int) granules, 0);
            } else if (!fits && cell >= 0 && slot >= 2) {
                // The rows have ended, or this build has none, and what follows the record is the program's.
                return;
            }
        }
    }

    private void walk(long list, int granules, long freedBytes) {
        long left = freedBytes;
        int last = -1;
        for (long next = list; next != 0; next = tables.field(next, 0)) {
            int cell = heap.cellStartingAt(next);
            if (cell < 0
                    || heap.size(cell) != (long) granules * tables.geometry().granule()) {
                broken++;
                if (last >= 0) {
                    badLinks.add(last);
                }
                return;
            }
            if (!cells.add(cell)) {
                return;
            }
            last = cell;
            left -= heap.size(cell);
            if (left >= 0) {
                newest.add(cell);
            }
        }
    }
}
