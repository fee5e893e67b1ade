package dev.gclens.image.malloc;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Reads musl's malloc, as it has been since 1.2.1. Pages of records each describe one group of up to 32 slots. A record
 * is two links, the group's address, masks of the available and of the freed slots, and a word of bit fields.
 */
final class MuslGroups {
    private static final int PAGE = 4096;
    private static final int UNIT = 16;
    private static final int IN_BAND = 4;
    private static final int MAPPED_CLASS = 63;
    private static final int HOLDS_GROUP = 6;
    private static final int LONG_RESERVE = 5;
    private static final int SHIFTED = 7;

    /** From the context's start, which is its secret, to its pointer to the first page of records. */
    private static final int CONTEXT_HEAD = 72;

    private static final int CONTEXT_WORDS = 120;

    /** In units. */
    private static final int[] STRIDES = {
        1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 15, 18, 20, 25, 31, 36, 42, 50, 63, 72, 84, 102, 127, 146, 170, 204, 255,
        292, 340, 409, 511, 584, 682, 818, 1023, 1169, 1364, 1637, 2047, 2340, 2730, 3276, 4095, 4680, 5460, 6552, 8191
    };

    private final Memory memory;
    private final int word;
    private final Slots slots = new Slots();

    MuslGroups(Memory memory) {
        this.memory = memory;
        this.word = memory.wordSize();
    }

    /** Each page of records begins with the secret. */
    Optional<MallocHeap> read(LoadedModule provider) {
        Set<Long> seen = new HashSet<>();
        for (Range data : provider.data()) {
            memory.forEachWord(data, (slot, first) -> {
                long secret = first % PAGE == 0 ? memory.wordOr(first, 0) : 0;
                if (secret != 0 && precedes(secret, slot)) {
                    for (long page = first;
                            memory.wordOr(page, 0) == secret && seen.add(page);
                            page = memory.wordOr(page + Long.BYTES, 0)) {
                        readRecords(page);
                    }
                    slots.addVariables(
                            List.of(Range.ofLength(slot, slots.isEmpty() ? 0 : (long) CONTEXT_WORDS * word)));
                }
            });
        }
        return slots.isEmpty() ? Optional.empty() : Optional.of(slots.heap(MallocHeap.Allocator.MUSL));
    }

    private boolean precedes(long secret, long slot) {
        return LongStream.rangeClosed(1, CONTEXT_HEAD / word)
                .anyMatch(back -> memory.wordOr(slot - back * word, 0) == secret);
    }

    private void readRecords(long page) {
        long size = 4L * word + 2 * Integer.BYTES;
        for (long record = page + Long.BYTES + 2L * word; record + size <= page + PAGE; record += size) {
            long group = memory.wordOr(record + 2L * word, 0);
            if (group != 0 && memory.wordOr(group, 0) == record) {
                slots.own(Range.ofLength(page, PAGE));
                readGroup(group, record + 3L * word);
            }
        }
    }

    private void readGroup(long group, long masks) {
        long fields = memory.wordOr(masks + 2 * Integer.BYTES, 0);
        int count = (int) (fields & 31) + 1;
        int sizeClass = (int) (fields >>> 6) & 63;
        long mapped = (fields >>> 12) * PAGE;
        if (sizeClass >= STRIDES.length && (sizeClass != MAPPED_CLASS || mapped == 0 || count > 1)) {
            return;
        }
        long stride = count == 1 && mapped != 0 ? mapped - UNIT : (long) STRIDES[sizeClass] * UNIT;
        long free = unsigned(masks, Integer.BYTES) | unsigned(masks + Integer.BYTES, Integer.BYTES);
        slots.own(Range.ofLength(group, Math.max(mapped, UNIT + count * stride)));
        slots.addRun(group + UNIT, stride, BitSet.valueOf(new long[] {~free & ((1L << count) - 1)}), this::payload);
    }

    /** The bytes before a payload say how much of the slot's end is unused, and before a slot where its payload is. */
    private Range payload(Range slot) {
        long start = slot.start()
                + (unsigned(slot.start() - 3, 1) >>> 5 == SHIFTED ? UNIT * unsigned(slot.start() - 2, 2) : 0);
        long end = slot.end() - IN_BAND;
        long reserve = unsigned(start - 3, 1) >>> 5;
        return reserve == HOLDS_GROUP
                ? Range.EMPTY
                : new Range(
                        start,
                        end - (reserve == LONG_RESERVE ? unsigned(end - Integer.BYTES, Integer.BYTES) : reserve));
    }

    private long unsigned(long address, int size) {
        return memory.has(address, size) ? memory.unsigned(address, size) : 0;
    }
}
