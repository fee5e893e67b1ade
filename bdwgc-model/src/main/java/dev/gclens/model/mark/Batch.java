package dev.gclens.model.mark;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import org.jspecify.annotations.Nullable;

/**
 * Some groups' grey cells, and what scanning them finds. Batches may be scanned at once, since each marks only within
 * its own groups, and leaves all else for the {@link Marker} to settle in order.
 */
final class Batch {
    static final int MAX_GROUPS = 256;

    /** Larger cells are left to the marker, so that what a batch finds stays small. */
    static final int MAX_SIZE = 4096;

    /** Reading this many bytes in a row takes as long as one cache miss. */
    private static final int BYTES_PER_MISS = 512;

    private final Heap heap;
    private final CellSet marks;
    private final boolean isMasked;
    private final int wordSize;

    // Offset by the least long, so that a signed comparison is an unsigned one.
    private final long least;
    private final long span;

    final Lookups lookups;

    int groupCount;
    final int[] groups = new int[MAX_GROUPS];

    /** By group: the grey cells, and after the scan also the neighbours that they have led to. */
    final long[] cells = new long[MAX_GROUPS];

    /** By group: those of {@link #cells} that are left to the marker. */
    final long[] irregular = new long[MAX_GROUPS];

    // The group that is being scanned: a copy of its words, its geometry, and the cells that nothing has led to.
    private long[] words = new long[MAX_SIZE / Long.BYTES];
    private long base;
    private int size;
    private int cellWords;
    private int scannedWords;
    private long groupBytes;
    private long unmarked;

    Batch(Pointers pointers, CellSet marks) {
        this.heap = pointers.heap();
        this.marks = marks;
        this.isMasked = !pointers.mask().isNone();
        this.wordSize = heap.memory().wordSize();
        Range window = pointers.window();
        this.least = window.start() + Long.MIN_VALUE;
        this.span = window.end() - least;
        this.lookups = new Lookups(pointers, marks);
    }

    void fill(GreyCells grey) {
        groupCount = Math.min(MAX_GROUPS, grey.groupCount());
        for (int i = 0; i < groupCount; i++) {
            groups[i] = grey.nextGroup();
            cells[i] = grey.take(groups[i]);
            marks.reserve(groups[i]);
        }
    }

    void scan(@Nullable CellSet suspects) {
        for (int i = 0; i < groupCount; i++) {
            int first = groups[i] * Heap.GROUP_SIZE;
            long length = heap.scanLength(first);
            long cellSize = heap.size(first);
            Mapping home = heap.home(first);
            if (home == null || length <= 0 || cellSize > MAX_SIZE || (cellSize & wordSize - 1) != 0) {
                irregular[i] = length == 0 ? 0 : cells[i];
            } else {
                long skipped = suspects == null ? 0 : suspects.bits(groups[i]);
                cells[i] |= scanGroup(groups[i], cells[i], skipped, home);
                irregular[i] = cells[i] & skipped;
            }
        }
        lookups.flush();
    }

    /** Most references lead to a neighbour, which takes no table to find, and is scanned in turn. Returns those. */
    private long scanGroup(int group, long grey, long skipped, Mapping home) {
        int first = group * Heap.GROUP_SIZE;
        int count = Long.bitCount(heap.cellsIn(group));
        base = heap.address(first);
        size = (int) heap.size(first);
        cellWords = size / wordSize;
        scannedWords = (int) heap.scanLength(first) / wordSize;
        groupBytes = isMasked ? 0 : (long) size * count;
        if (words.length < cellWords * count) {
            words = new long[cellWords * Heap.GROUP_SIZE];
        }
        long before = ~marks.bits(group) & heap.cellsIn(group);
        unmarked = before;
        long loaded = 0;
        for (long waiting = grey & ~skipped; waiting != 0; waiting = scanCells(waiting, loaded, skipped)) {
            if (lookups.isFull()) {
                lookups.flush();
            }
            if ((waiting & loaded) == 0) {
                loaded |= load(loaded == 0 ? waiting : (waiting | unmarked) & ~loaded, home);
            }
        }
        marks.addBits(group, before ^ unmarked);
        return before ^ unmarked;
    }

    /** Copies at least the wanted cells, and returns those copied. A loop over an array is the cheapest to compile. */
    private long load(long wanted, Mapping home) {
        long loaded = 0;
        int last = Long.SIZE - 1 - Long.numberOfLeadingZeros(wanted);
        boolean isDense = Long.bitCount(wanted) * BYTES_PER_MISS >= (last - Long.numberOfTrailingZeros(wanted)) * size;
        for (long left = wanted; left != 0; left &= ~loaded) {
            int from = Long.numberOfTrailingZeros(left);
            int to = isDense ? last : from;
            long offset = base - home.start() + (long) from * size;
            Memory.words(
                    home.bytes(), offset, wordSize, words, from * cellWords, (to - from) * cellWords + scannedWords);
            loaded |= (2L << to) - (1L << from);
        }
        return loaded;
    }

    /** The hot loop. Returns the cells that still wait: to be loaded, or for room among the lookups. */
    private long scanCells(long waiting, long loaded, long skipped) {
        long reciprocal = (1L << 32) / size + 1;
        long unseen = unmarked;
        for (long ready = waiting & loaded; ready != 0; ready = waiting & loaded) {
            waiting ^= ready & -ready;
            int at = Long.numberOfTrailingZeros(ready) * cellWords;
            int end = at + scannedWords;
            do {
                long value = words[at];
                if (value - least < span) {
                    long offset = value - base;
                    long index = (offset * reciprocal) >>> 32;
                    if (Long.compareUnsigned(offset, groupBytes) < 0 && index * size == offset) {
                        long found = (1L << index) & unseen;
                        unseen ^= found;
                        waiting |= found & ~skipped;
                    } else {
                        lookups.put(base + (long) at * wordSize, value);
                    }
                }
            } while (++at != end);
            if (lookups.isFull()) {
                break;
            }
        }
        unmarked = unseen;
        return waiting;
    }
}
