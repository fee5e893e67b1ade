package dev.gclens.model.bdwgc;

import dev.gclens.model.Census;
import dev.gclens.model.heap.Blocks;
import dev.gclens.model.heap.CellLayout;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Kind;
import java.util.function.IntPredicate;

/** Turns the block headers into a {@link Heap}, and takes its {@link Census}. */
final class Cells {
    private final Tables tables;
    private final Headers headers;
    private final Descriptors descriptors;
    private final Heap heap;

    Cells(Tables tables) {
        this.tables = tables;
        this.headers = tables.headers();
        this.descriptors = new Descriptors(tables);
        Kind[] kinds = tables.kinds().names(tables.geometry());
        Blocks blocks = new Blocks(tables.geometry().block()).expecting(headers.count());
        for (int block = 0; block < headers.count(); block++) {
            long descriptor = headers.descriptor(block);
            Kind kind = kinds[headers.kind(block)];
            if ((descriptor & Descriptors.TAG) == Descriptors.LENGTH) {
                blocks.add(headers.start(block), headers.cellSize(block), headers.cells(block), kind, descriptor);
            } else {
                CellLayout layout = descriptors.layout(descriptor);
                blocks.add(headers.start(block), headers.cellSize(block), headers.cells(block), kind, layout);
            }
        }
        this.heap = blocks.toHeap(tables.memory());
    }

    Heap heap() {
        return heap;
    }

    CellSet firstBlockOnly() {
        return inBlocks(block -> headers.isLarge(block) && headers.has(block, Headers.IGNORE_OFF_PAGE));
    }

    /** Whether a block that the collector must have written to has no bytes in the snapshot. */
    boolean lacksWrittenBlocks() {
        for (int block = 0; block < headers.count() && heap.lacksBlocks(); block++) {
            boolean written = !headers.isLarge(block) && headers.kind(block) != KindTable.POINTER_FREE;
            if (written && heap.home(heap.cellAt(headers.start(block))) == null) {
                return true;
            }
        }
        return false;
    }

    /** The cells that the collector keeps without a pointer that it scans: the kinds' own arrays, and long bitmaps. */
    CellSet ownTables() {
        CellSet own = heap.noCells();
        for (KindTable.Entry kind : tables.kinds().kinds()) {
            addCellAt(kind.freeLists(), own);
        }
        addCellAt(descriptors.extendedBitmaps(), own);
        return own;
    }

    Census census(FreeLists freeLists, Sweep sweep, CellSet internal, boolean neverCollected, boolean findsLeaks) {
        CellSet listed = freeLists.cells();
        CellSet uncollectable =
                inBlocks(block -> tables.kinds().isUncollectable(headers.kind(block), tables.geometry()));
        CellSet dead = uncollectable.copy().removeAll(sweep.marked()).addAll(sweep.dead());
        CellSet freed = uncollectable.copy();
        uncollectable.removeAll(dead).removeAll(listed);
        freed.removeAll(uncollectable).addAll(freeLists.newest());
        CellSet alwaysScanned = inBlocks(block -> headers.has(block, Headers.MARK_UNCONDITIONALLY));
        // A free cell's first word is a link, whose low bits are clear.
        alwaysScanned.forEach(cell -> {
            if ((heap.word(cell, 0) & 3) == 0) {
                alwaysScanned.remove(cell);
            }
        });
        Census.Frees frees = new Census.Frees(freed, tables.arrays().bytesFreedSinceCollection(), freeLists.badLinks());
        // Only a large object gives its blocks back when it is freed. A small cell goes to another object of its kind.
        boolean neverReused =
                neverCollected && frees.bytes() <= tables.geometry().maxSmall();
        return new Census(listed, dead, internal, uncollectable, alwaysScanned, frees, neverReused, findsLeaks);
    }

    void addCellAt(long address, CellSet cells) {
        int cell = heap.cellStartingAt(address);
        if (cell >= 0) {
            cells.add(cell);
        }
    }

    private CellSet inBlocks(IntPredicate wanted) {
        CellSet cells = heap.noCells();
        for (int block = 0; block < headers.count(); block++) {
            if (wanted.test(block)) {
                int group = heap.cellAt(headers.start(block)) / Heap.GROUP_SIZE;
                for (int first = 0; first < headers.cells(block); first += Heap.GROUP_SIZE, group++) {
                    cells.addBits(group, heap.cellsIn(group));
                }
            }
        }
        return cells;
    }
}
