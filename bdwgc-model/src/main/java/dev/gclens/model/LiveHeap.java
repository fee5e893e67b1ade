package dev.gclens.model;

import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Words;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The heap of a process that has stopped as marking ended, read in place. Valid while the process stays stopped. */
public interface LiveHeap {
    /** Where one process's collector has its tables. It outlasts the snapshot that showed this. */
    interface Layout {
        LiveHeap read(Words memory);
    }

    /** A block that is in use. A large object is a block of one cell. */
    record Block(long start, long header, long cellSize, int cells, boolean isPointerFree) {
        /** The index of the cell that holds an address, or -1. */
        public int indexOf(long address) {
            long index = (address - start) / cellSize;
            return index < cells ? (int) index : -1;
        }

        public long cell(int index) {
            return start + index * cellSize;
        }
    }

    /**
     * What the headers say as a whole.
     *
     * @param liveBytes about how much is marked
     * @param records the pages of the headers, and the mark stack, both of which grow with the heap
     */
    record Totals(long liveBytes, List<Range> records) {}

    RangeSet sections();

    /** Null if the address is not in the heap, or its block is free. */
    @Nullable
    Block blockAt(long address);

    boolean isMarked(Block block, int index);

    /** Visits each block with marks that has words which are not scanned. */
    Totals survey(Consumer<Block> notWhollyScanned);

    /** Whether a word is registered as a disappearing link. */
    boolean isWeakLink(long address);

    /** Whether an address is in those of the collector's records that only a suspect makes it worth looking for. */
    boolean isRecord(long address);

    /** Empty if there is none. */
    default Range cellAt(long address) {
        Block block = blockAt(address);
        int index = block == null ? -1 : block.indexOf(address);
        return block == null || index < 0 ? Range.EMPTY : Range.ofLength(block.cell(index), block.cellSize());
    }

    /** Empty unless the address lies in a cell that has no mark. */
    default Range unmarkedCellAt(long address) {
        Block block = blockAt(address);
        int index = block == null ? -1 : block.indexOf(address);
        return block == null || index < 0 || isMarked(block, index)
                ? Range.EMPTY
                : Range.ofLength(block.cell(index), block.cellSize());
    }
}
