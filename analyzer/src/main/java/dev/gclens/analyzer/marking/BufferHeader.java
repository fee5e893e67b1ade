package dev.gclens.analyzer.marking;

import dev.gclens.image.Memory;
import java.util.Optional;

/**
 * What looks like the owner of a buffer: a pointer beside a length and a capacity, or beside two end pointers. Without
 * types this is a guess.
 *
 * @param length in elements, like the capacity
 * @param lengthSlot the address that the length was read from
 */
public record BufferHeader(long length, long capacity, int stride, long lengthSlot) {
    /** Where the length and the capacity may lie, in words from the pointer. Compilers such as Zig's reorder fields. */
    private static final int[][] ORDERS = {{1, 2}, {1, -1}, {2, 1}, {-2, -1}};

    private static final long MIN_CAPACITY = 2;

    public long usedBytes() {
        return length * stride;
    }

    /** A quick test that {@link #at} might succeed, from the words on either side of the pointer. */
    static boolean isConceivable(long pointer, long before, long after, long next) {
        boolean hasCount = isCount(before) || isCount(after) || isCount(next);
        return hasCount || (after >= pointer && next > after && next - pointer < 1L << 32);
    }

    /** A count, or two of them in one word; an address has one large half or the other. */
    private static boolean isCount(long word) {
        return word > 3
                && (word < 1L << 32
                        || (word >>> 32 < 1 << 14 && (int) word >>> 14 == 0)
                        || (word >>> 32 >= 1 << 15 && word >>> 56 == 0 && (int) word >>> 24 == 0)
                        || (word & 7) != 0);
    }

    /**
     * The shape around the word at {@code slot}, which points to the start of a buffer.
     *
     * @param exact whether the buffer was allocated with about {@code bytes}, rather than having at most that many
     */
    public static Optional<BufferHeader> at(Memory memory, long slot, long bytes, boolean exact) {
        int word = memory.wordSize();
        long pointer = memory.wordOr(slot, 0);
        long end = memory.wordOr(slot + word, 0) - pointer;
        long limit = memory.wordOr(slot + 2L * word, 0) - pointer;
        if (end >= 0 && end % word == 0 && limit % word == 0 && fits(end / word, limit / word, word, bytes, exact)) {
            return Optional.of(new BufferHeader(end / word, limit / word, word, slot + word));
        }
        for (int[] order : ORDERS) {
            // A zero after a pointer is as often padding as an empty list, unless the capacity follows it.
            boolean mayBeEmpty = order[0] == 1 && order[1] == 2;
            long length = memory.wordOr(slot + (long) order[0] * word, -1);
            long capacity = memory.wordOr(slot + (long) order[1] * word, -1);
            Optional<BufferHeader> shape = length > 0 || mayBeEmpty
                    ? fitting(slot + (long) order[0] * word, length, capacity, word, bytes, exact)
                    : Optional.empty();
            if (shape.isPresent()) {
                return shape;
            }
        }
        for (int position = 1; position >= -1 && word == 8; position -= 2) {
            long pair = memory.wordOr(slot + (long) position * word, 0);
            long low = pair & 0xFFFF_FFFFL;
            long high = pair >>> 32;
            long lengthSlot = slot + (long) position * word + (low <= high ? 0 : 4);
            Optional<BufferHeader> shape = high > 0
                    ? fitting(lengthSlot, Math.min(low, high), Math.max(low, high), word, bytes, exact)
                    : Optional.empty();
            if (shape.isPresent()) {
                return shape;
            }
        }
        return Optional.empty();
    }

    /** The length of a buffer of bytes, if two neighbours of the word at {@code slot} read as that and its size; else the size. */
    public static long bytesInUse(Memory memory, long slot, long bytes) {
        int word = memory.wordSize();
        for (long first : new long[] {slot + word, slot - 2L * word}) {
            long one = memory.wordOr(first, 0);
            long other = memory.wordOr(first + word, 0);
            long capacity = Math.max(one, other);
            if (Math.min(one, other) > 0 && capacity <= bytes && capacity >= bytes - 3L * word) {
                return Math.min(one, other);
            }
        }
        return bytes;
    }

    /** Wider elements would make any two numbers fit, as the rows and columns of a matrix do. */
    private static Optional<BufferHeader> fitting(
            long lengthSlot, long length, long capacity, int word, long bytes, boolean exact) {
        for (int stride = word; stride <= (exact ? 2 * word : word); stride += word) {
            if (fits(length, capacity, stride, bytes, exact)) {
                return Optional.of(new BufferHeader(length, capacity, stride, lengthSlot));
            }
        }
        return Optional.empty();
    }

    /** Allocators round small sizes up by as much as a third, and large ones to a page. */
    private static boolean fits(long length, long capacity, int stride, long bytes, boolean exact) {
        long slack = Math.min(4096, bytes / 3) + 32;
        return length >= 0
                && length <= capacity
                && capacity >= MIN_CAPACITY
                && capacity <= bytes / stride
                && (!exact || capacity * stride >= bytes - slack);
    }
}
