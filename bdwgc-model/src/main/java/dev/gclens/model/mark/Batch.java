package dev.gclens.model.mark;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Location;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Some groups' grey cells, and what scanning them finds. Batches may be scanned at once, since each marks only within
 * its own groups, and leaves all else for the {@link Marker} to settle in order.
 */
final class Batch {
    static final int MAX_GROUPS = 256;

    /** Cells with more bytes to scan are left to the marker, so that what a batch finds stays small. */
    static final int MAX_LENGTH = 4096;

    /** Words are looked up this many at a time, so that their cache misses overlap. */
    private static final int GATHERED = 256;

    private static final int CACHE_LINE = 64;

    private final Heap heap;
    private final Pointers pointers;
    private final CellSet marks;
    private final int wordSize;
    private final long least;
    private final long span;

    private final long[] values = new long[GATHERED + MAX_LENGTH / Integer.BYTES];
    private final long[] slots = new long[values.length];
    private int gathered;

    /** Only keeps the compiler from dropping the reads of {@link #fetch}. */
    @SuppressWarnings("UnusedVariable")
    private long fetchedSum;

    int groupCount;
    final int[] groups = new int[MAX_GROUPS];

    /** By group: the grey cells, and after the scan also the neighbours that they have led to. */
    final long[] cells = new long[MAX_GROUPS];

    /** By group: those of {@link #cells} that are left to the marker. */
    final long[] irregular = new long[MAX_GROUPS];

    /** Unmarked cells to whose base a scanned word points. */
    int[] targets = new int[values.length];

    int targetCount;

    /** The addresses of the scanned words that point to the inside of an unmarked cell. */
    long[] interiorSlots = new long[16];

    int interiorCount;

    Batch(Pointers pointers, CellSet marks) {
        this.heap = pointers.heap();
        this.pointers = pointers;
        this.marks = marks;
        this.wordSize = heap.memory().wordSize();
        Range window = pointers.window();
        this.least = window.start();
        this.span = window.end() - least;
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
        targetCount = 0;
        interiorCount = 0;
        for (int i = 0; i < groupCount; i++) {
            int first = groups[i] * Heap.GROUP_SIZE;
            long length = heap.scanLength(first);
            Mapping home = heap.home(first);
            if (home == null || length <= 0 || length > MAX_LENGTH) {
                irregular[i] = length == 0 ? 0 : cells[i];
            } else {
                long skipped = suspects == null ? 0 : suspects.bits(groups[i]);
                cells[i] |= scanGroup(groups[i], cells[i], skipped, length, home);
                irregular[i] = cells[i] & skipped;
            }
        }
        lookUpGathered();
    }

    /**
     * The hot loop. Most references lead to a neighbour, which takes no table to find, and is scanned in turn. Returns
     * the neighbours so marked.
     */
    private long scanGroup(int group, long grey, long skipped, long length, Mapping home) {
        MemorySegment bytes = home.bytes();
        long origin = home.start();
        long base = heap.address(group * Heap.GROUP_SIZE);
        long size = heap.size(group * Heap.GROUP_SIZE);
        long groupBytes = pointers.mask().isNone() ? size * Long.bitCount(heap.cellsIn(group)) : 0;
        long reciprocal = (1L << 32) / size + 1;
        long before = marks.bits(group);
        long unmarked = ~before;
        int count = gathered;
        boolean fetched = false;
        for (long waiting = grey & ~skipped; waiting != 0; ) {
            long slot = base + Long.numberOfTrailingZeros(waiting) * size;
            long end = slot + length;
            waiting &= waiting - 1;
            do {
                long value = Memory.word(bytes, slot - origin, wordSize);
                if (Long.compareUnsigned(value - least, span) < 0) {
                    long index = ((value - base) * reciprocal) >>> 32;
                    if (Long.compareUnsigned(value - base, groupBytes) < 0 && index * size == value - base) {
                        long found = (1L << index) & unmarked;
                        unmarked ^= found;
                        waiting |= found & ~skipped;
                    } else {
                        values[count] = value;
                        slots[count++] = slot;
                    }
                }
                slot += wordSize;
            } while (slot != end);
            if (!fetched && unmarked != ~before) {
                fetch(bytes, base - origin, groupBytes);
                fetched = true;
            }
            if (count >= GATHERED) {
                gathered = count;
                lookUpGathered();
                count = 0;
            }
        }
        gathered = count;
        long neighbours = ~unmarked & ~before;
        marks.addBits(group, neighbours);
        return neighbours;
    }

    /** Following neighbours waits for one cache line after another, unless all have been asked for at once. */
    private void fetch(MemorySegment bytes, long start, long length) {
        long sum = 0;
        for (long offset = 0; offset < Math.min(length, MAX_LENGTH); offset += CACHE_LINE) {
            sum += Memory.word(bytes, start + offset, wordSize);
        }
        fetchedSum += sum;
    }

    /** Another batch may be marking a target just now. Seeing that or not changes nothing, as the marker looks again. */
    private void lookUpGathered() {
        if (targetCount + gathered > targets.length) {
            targets = Arrays.copyOf(targets, 2 * targets.length);
        }
        for (int i = 0; i < gathered; i++) {
            values[i] = pointers.resolve(values[i]);
        }
        int count = targetCount;
        for (int i = 0; i < gathered; i++) {
            long target = values[i];
            int cell = Location.cell(target);
            if (Location.offset(target) == 0) {
                // Whether it is marked cannot be predicted, so this does not branch on it.
                targets[count] = cell;
                count += (int) (~marks.bits(cell >>> 6) >>> cell) & 1;
            } else if (target >= 0 && !marks.contains(cell)) {
                addInterior(slots[i]);
            }
        }
        targetCount = count;
        gathered = 0;
    }

    private void addInterior(long slot) {
        if (interiorCount == interiorSlots.length) {
            interiorSlots = Arrays.copyOf(interiorSlots, 2 * interiorCount);
        }
        interiorSlots[interiorCount++] = slot;
    }
}
