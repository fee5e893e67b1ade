package dev.gclens.model;

import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Words;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** The heap of a stopped process, read in place. Its marks are those of the last collection. */
public interface LiveHeap {
    /** Where one process's collector has its tables. It outlasts the snapshot that showed this. */
    interface Layout {
        LiveHeap read(Words memory);

        /** The address of the count of bytes that the program has freed by hand since the last collection. */
        long freedCounter();

        /** The address of the count of bytes in objects that take more than a block. */
        long largeCounter();

        int blockSize();

        /** The addresses of the heads of the global free lists that have cells of a size. */
        List<Long> freeLists(long cellSize);
    }

    /**
     * A block that is in use. A large object is a block of one cell.
     *
     * @param stamp the low 16 bits of the count of collections when it was made or last swept
     */
    record Block(long start, long header, int kind, int stamp, long cellSize, int cells, boolean isPointerFree) {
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

    int blockSize();

    /** Null if the address is not in the heap, or its block is free. */
    @Nullable
    Block blockAt(long address);

    boolean isMarked(Block block, int index);

    /** Visits each block with marks that has words which are not scanned. */
    Totals survey(Consumer<Block> notWhollyScanned);

    /** Visits each block that has marks, with their number. */
    void forEachMarked(ObjLongConsumer<Block> visitor);

    /** The address of a word that the next collection clears as it begins. */
    long markCounter(Block block);

    /** Whether a word is registered as a disappearing link. */
    boolean isWeakLink(long address);

    /** Whether a cell is known to have a finalizer that has not been queued. */
    boolean hasFinalizer(long cell);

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
