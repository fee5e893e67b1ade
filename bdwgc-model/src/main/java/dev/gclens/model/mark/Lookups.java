package dev.gclens.model.mark;

import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Location;
import java.util.Arrays;

/** Gathers scanned words and finds their unmarked targets many at a time, so that the cache misses overlap. */
final class Lookups {
    private static final int GATHERED = 256;

    private final Pointers pointers;
    private final CellSet marks;

    private final long[] values = new long[GATHERED + Batch.MAX_SIZE / Integer.BYTES];
    private final long[] slots = new long[values.length];
    private int gathered;

    /** Unmarked cells to whose base a word points. */
    int[] targets = new int[values.length];

    int targetCount;

    /** The addresses of the words that point to the inside of an unmarked cell. */
    long[] interiorSlots = new long[16];

    int interiorCount;

    Lookups(Pointers pointers, CellSet marks) {
        this.pointers = pointers;
        this.marks = marks;
    }

    void add(long slot, long value) {
        put(slot, value);
        if (isFull()) {
            flush();
        }
    }

    /** For a loop that looks only once a cell whether this is full. */
    void put(long slot, long value) {
        slots[gathered] = slot;
        values[gathered++] = value;
    }

    boolean isFull() {
        return gathered >= GATHERED;
    }

    /** Another batch may be marking a target just now. Seeing that or not changes nothing, as the marker looks again. */
    void flush() {
        if (targetCount + gathered > targets.length) {
            targets = Arrays.copyOf(targets, 2 * targets.length);
        }
        pointers.resolveAll(values, gathered);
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

    void clear() {
        targetCount = 0;
        interiorCount = 0;
    }

    private void addInterior(long slot) {
        if (interiorCount == interiorSlots.length) {
            interiorSlots = Arrays.copyOf(interiorSlots, 2 * interiorCount);
        }
        interiorSlots[interiorCount++] = slot;
    }
}
