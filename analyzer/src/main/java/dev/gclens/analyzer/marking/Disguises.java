package dev.gclens.analyzer.marking;

import dev.gclens.image.Range;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.Heap;
import java.util.List;

/** Recognises an object's address that is stored with a tag in its high bits, or across two words. */
public final class Disguises {
    private static final long ADDRESS_BITS = (1L << 48) - 1;

    private final Heap heap;
    private final long least;
    private final long span;

    public Disguises(Collector collector) {
        List<Range> sections = collector.territory().sections().ranges();
        this.heap = collector.heap();
        this.least = sections.isEmpty() ? 0 : sections.getFirst().start();
        // Among 32-bit words, chance would match far more often than a disguise does.
        this.span = sections.isEmpty() || collector.memory().wordSize() < 8
                ? 0
                : sections.getLast().end() - least;
    }

    /** The address under a tag, or 0. */
    public long untagged(long value) {
        long address = value & ADDRESS_BITS;
        return isObjectStart(address & ~7L) && address != value ? address : 0;
    }

    /** The address that lies above a tag of a few bits, or 0. Whole bytes make it a {@link #misalignment}. */
    public long unshifted(long value) {
        int bits = Long.numberOfLeadingZeros(least) - Long.numberOfLeadingZeros(value);
        return bits > 0 && bits % Byte.SIZE != 0 && isObjectStart(value >>> bits) ? value >>> bits : 0;
    }

    /** How many bytes into the first of two neighbouring words an address begins, or 0. Neither may be a reference. */
    public int misalignment(long first, long second) {
        for (int bytes = 1; bytes < 8 && (first | second) >>> 32 != 0; bytes++) {
            if (isObjectStart(across(first, second, bytes))) {
                return bytes;
            }
        }
        return 0;
    }

    public static long across(long first, long second, int misalignment) {
        return first >>> (8 * misalignment) | second << (64 - 8 * misalignment);
    }

    private boolean isObjectStart(long address) {
        return Long.compareUnsigned(address - least, span) < 0 && heap.cellStartingAt(address) >= 0;
    }
}
