package dev.gclens.model.heap;

import dev.gclens.image.Memory;
import dev.gclens.image.SnapshotException;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gathers a heap's blocks, in address order, into flat tables. */
public final class Blocks {
    /** Keeps cell ids within an {@code int}; it allows 128 GiB of small objects. */
    private static final int MAX_GROUPS = (1 << 25) - 2;

    int count;
    int groupCount;
    long[] starts = new long[64];
    long[] cellSizes = new long[64];
    long[] scanLengths = new long[64];
    int[] cellCounts = new int[64];
    int[] firstGroups = new int[64];
    Kind[] kinds = new Kind[64];

    @Nullable
    CellLayout[] layouts = new CellLayout[64];

    final int blockSize;

    public Blocks() {
        this(Heap.USUAL_BLOCK);
    }

    /** For a collector that cuts blocks of this size into cells. It is a power of two, and no more than the usual. */
    public Blocks(int blockSize) {
        this.blockSize = blockSize;
    }

    /** Makes room for this many blocks in all, which spares the copying. */
    public Blocks expecting(int capacity) {
        resize(Math.max(starts.length, capacity));
        return this;
    }

    /** Adds cells of which the first {@code scanLength} bytes are scanned. */
    public void add(long start, long cellSize, int cells, Kind kind, long scanLength) {
        if (count == starts.length) {
            resize(count * 2);
        }
        starts[count] = start;
        cellSizes[count] = cellSize;
        scanLengths[count] = Math.clamp(scanLength, 0, cellSize);
        cellCounts[count] = cells;
        firstGroups[count] = groupCount;
        kinds[count++] = kind;
        groupCount += Math.ceilDiv(cells, Heap.GROUP_SIZE);
        if (groupCount > MAX_GROUPS) {
            throw new SnapshotException("the heap has over 33 million blocks, which is more than gclens can number");
        }
    }

    /** Adds cells whose scanned words {@code layout} selects. */
    public void add(long start, long cellSize, int cells, Kind kind, CellLayout layout) {
        add(start, cellSize, cells, kind, 0);
        layouts[count - 1] = layout;
    }

    /** Adds one cell, to the last block if it is like the cells there and follows them. A layout overrides the length. */
    public void addCell(long start, long size, Kind kind, long scanLength, @Nullable CellLayout layout) {
        int last = count - 1;
        boolean continues = count > 0
                && end() == start
                && cellSizes[last] == size
                && kinds[last].equals(kind)
                && scanLengths[last] == Math.min(scanLength, size)
                && Objects.equals(layouts[last], layout)
                && cellCounts[last] < Heap.GROUP_SIZE;
        if (continues) {
            cellCounts[last]++;
        } else {
            add(start, size, 1, kind, scanLength);
            layouts[count - 1] = layout;
        }
    }

    /** The address just past the last cell so far, or 0. */
    public long end() {
        return count == 0 ? 0 : end(count - 1);
    }

    long end(int block) {
        return starts[block] + cellSizes[block] * cellCounts[block];
    }

    /** The blocks must not overlap. */
    public Heap toHeap(Memory memory) {
        if (count < starts.length) {
            resize(count);
        }
        return new Heap(memory, this);
    }

    private void resize(int capacity) {
        starts = Arrays.copyOf(starts, capacity);
        cellSizes = Arrays.copyOf(cellSizes, capacity);
        scanLengths = Arrays.copyOf(scanLengths, capacity);
        cellCounts = Arrays.copyOf(cellCounts, capacity);
        firstGroups = Arrays.copyOf(firstGroups, capacity);
        kinds = Arrays.copyOf(kinds, capacity);
        layouts = Arrays.copyOf(layouts, capacity);
    }
}
