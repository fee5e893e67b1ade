package dev.gclens.model.bdwgc;

import dev.gclens.model.Vitals;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.BitSet;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How far sweeping has come. There is no allocation bit: a cell is dead if the last collection left it unmarked and its
 * block has not been swept since. In the middle of a collection the marks say nothing, and no cell is known to be dead.
 */
final class Sweep {
    private final Tables tables;
    private final Heap heap;
    private final BitSet queued = new BitSet();
    private final CellSet marked;
    private final CellSet dead;
    private final Vitals.Phase phase;

    Sweep(Tables tables, Heap heap, OptionalLong collections) {
        this.tables = tables;
        this.heap = heap;
        this.marked = heap.noCells();
        Headers headers = tables.headers();
        readQueues();
        int current = collections.isPresent() ? (int) collections.getAsLong() & 0xFFFF : currentStamp();
        CellSet unmarked = heap.noCells();
        boolean anySwept = false;
        boolean anyEmpty = false;
        for (int block = 0; block < headers.count(); block++) {
            boolean unswept = headers.stamp(block) != current || queued.get(block);
            anySwept |= headers.stamp(block) == current;
            if (unswept || tables.kinds().isUncollectable(headers.kind(block), tables.geometry())) {
                boolean hasMarks = readMarks(block, unswept && !headers.isLarge(block) ? unmarked : null);
                // A finished collection frees a block without marks at once, unless it has callbacks to run.
                anyEmpty |= unswept && !hasMarks && !queued.get(block) && !headers.has(block, Headers.HAS_DISCLAIM);
            }
        }
        // The count of collections advances when marking ends, and that of allocated bytes is reset some time later.
        boolean finishing = !anySwept && tables.arrays().bytesSinceCollection() > 0;
        boolean marking = tables.arrays().isMarking() || (anyEmpty && !finishing);
        phase = marking ? Vitals.Phase.MARKING : finishing ? Vitals.Phase.SWEEPING : Vitals.Phase.IDLE;
        dead = phase == Vitals.Phase.IDLE ? unmarked : heap.noCells();
    }

    Vitals.Phase phase() {
        return phase;
    }

    CellSet dead() {
        return dead;
    }

    /** The stored marks of at least the uncollectable blocks, where a mark means that the cell is allocated. */
    CellSet marked() {
        return marked;
    }

    private boolean readMarks(int block, @Nullable CellSet unmarked) {
        int group = heap.cellAt(tables.headers().start(block)) / Heap.GROUP_SIZE;
        long any = 0;
        for (int first = 0; first < tables.headers().cells(block); first += Heap.GROUP_SIZE, group++) {
            long bits = tables.marks().read(block, first);
            marked.addBits(group, bits);
            if (unmarked != null) {
                unmarked.addBits(group, heap.cellsIn(group) & ~bits);
            }
            any |= bits;
        }
        return any != 0;
    }

    /** Each kind chains its blocks that await sweeping, through the first word of their headers. */
    private void readQueues() {
        for (KindTable.Entry kind : tables.kinds().kinds()) {
            for (int granules = 1; granules < tables.geometry().sizeClasses() && kind.sweepLists() != 0; granules++) {
                int block = tables.headers().blockAt(tables.field(kind.sweepLists(), granules));
                while (block >= 0 && !queued.get(block)) {
                    queued.set(block);
                    block = tables.headers()
                            .blockAt(tables.field(tables.headers().header(block), 0));
                }
            }
        }
    }

    /** The latest stamp is the current one, unless nothing has been swept or made since the last collection. */
    private int currentStamp() {
        int latest = CollectionCounter.latestStamp(tables.headers());
        boolean stale = tables.arrays().bytesSinceCollection() == 0;
        for (int block = queued.nextSetBit(0); block >= 0; block = queued.nextSetBit(block + 1)) {
            stale |= tables.headers().stamp(block) == latest;
        }
        return stale ? latest + 1 & 0xFFFF : latest;
    }
}
