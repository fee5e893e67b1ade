package dev.gclens.model.bdwgc;

import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The root of bdwgc's map from addresses to block headers. It is the easiest table to recognise, and all others are
 * found from it.
 *
 * @param empty the all-zero bottom index that fills unused slots
 * @param bottoms the bottom indices, by key
 */
record TopIndex(Range table, long empty, NavigableMap<Long, Long> bottoms) {
    private static final long EMPTY = -2;
    /** Each link stands for 8 GiB of addresses. A damaged chain may have no end. */
    private static final int LONGEST_CHAIN = 1024;

    /** Every top index in {@code ranges}. One fills its table with pointers, so a sparse sample cannot miss it. */
    static List<TopIndex> search(Memory memory, Geometry geometry, List<Range> ranges) {
        List<TopIndex> found = new ArrayList<>();
        long stride = geometry.words(geometry.topSlots());
        for (Range range : ranges) {
            for (long at = Addresses.alignUp(range.start(), geometry.word()); at < range.end(); at += stride) {
                TopIndex index = around(memory, geometry, at);
                if (index != null) {
                    found.add(index);
                }
            }
        }
        return found;
    }

    /** The bottom index that has an address now, in the same process; the empty one if there is none. */
    long bottomOf(Words memory, Geometry geometry, long address) {
        long key = address >>> geometry.keyShift();
        long bottom = memory.wordOr(table.start() + geometry.words(key % geometry.topSlots()), 0);
        for (int left = LONGEST_CHAIN; left > 0 && bottom != empty && bottom != 0; left--) {
            if (memory.wordOr(bottom + geometry.words(geometry.bottomWords() - 2), 0) == key) {
                return bottom;
            }
            bottom = geometry.word() == 8 ? memory.wordOr(bottom + geometry.words(geometry.bottomWords() - 1), 0) : 0;
        }
        return empty;
    }

    private static @Nullable TopIndex around(Memory memory, Geometry geometry, long sample) {
        long value = memory.wordOr(sample, 0);
        long key = keyOf(memory, geometry, value);
        if (key != EMPTY) {
            return withSlotAt(memory, geometry, sample);
        }
        // If this is the empty index, a used slot ends its run on one side or the other.
        for (int direction = -1; direction <= 1; direction += 2) {
            long at = sample;
            for (int step = 0; step < geometry.topSlots() && memory.wordOr(at, 0) == value; step++) {
                at += geometry.words(direction);
            }
            TopIndex index = withSlotAt(memory, geometry, at);
            if (index != null) {
                return index;
            }
        }
        return null;
    }

    /** The table of which {@code slot} is a used slot, if it is one. */
    private static @Nullable TopIndex withSlotAt(Memory memory, Geometry geometry, long slot) {
        long key = keyOf(memory, geometry, memory.wordOr(slot, 0));
        if (key < 0) {
            return null;
        }
        int slots = geometry.topSlots();
        Range table = Range.ofLength(slot - geometry.words(key % slots), geometry.words(slots));
        NavigableMap<Long, Long> bottoms = new TreeMap<>();
        long empty = 0;
        for (int i = 0; i < slots; i++) {
            long bottom = memory.wordOr(table.start() + geometry.words(i), 0);
            if (bottom == 0) {
                return null;
            }
            while (bottom != empty) {
                long bottomKey = keyOf(memory, geometry, bottom);
                if (bottomKey == EMPTY && empty == 0) {
                    empty = bottom;
                } else if (bottomKey < 0 || bottomKey % slots != i || bottoms.put(bottomKey, bottom) != null) {
                    return null;
                } else {
                    // Only a 64-bit table is hashed.
                    bottom = geometry.word() == 8
                            ? memory.word(bottom + geometry.words(geometry.bottomWords() - 1))
                            : empty;
                }
            }
        }
        return empty == 0 ? null : new TopIndex(table, empty, bottoms);
    }

    /** The key of what may be a bottom index, {@code EMPTY} if all of it is zero, or -1 if it cannot be one. */
    private static long keyOf(Memory memory, Geometry geometry, long bottom) {
        if (bottom % geometry.word() != 0 || !memory.has(bottom, geometry.words(geometry.bottomWords()))) {
            return -1;
        }
        long key = memory.word(bottom + geometry.words(geometry.bottomWords() - 2));
        int zeros = 0;
        while (key == 0 && zeros < geometry.bottomWords() && memory.word(bottom + geometry.words(zeros)) == 0) {
            zeros++;
        }
        if (zeros == geometry.bottomWords()) {
            return EMPTY;
        }
        return key >>> (Math.min(geometry.wordBits(), 57) - geometry.keyShift()) == 0 ? key : -1;
    }
}
