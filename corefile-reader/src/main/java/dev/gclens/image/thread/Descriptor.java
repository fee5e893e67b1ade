package dev.gclens.image.thread;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One {@code struct pthread} of glibc. Fields that move between versions are found by what they hold.
 *
 * @param threadId 0 or less once the thread has finished
 * @param specificTable the address of the pointers to the blocks of {@code pthread_setspecific} values
 * @param stack without its guard; empty for the thread that the kernel started
 */
record Descriptor(long address, int threadId, long threadPointer, long specificTable, Range stack) {
    private static final int SPECIFIC_BLOCKS = 32;
    private static final int SPECIFIC_BLOCK_WORDS = 64;
    private static final int SEARCHED_WORDS = 48;
    private static final int SMALLEST_STACK = 16384;
    private static final int LARGEST_DESCRIPTOR = 4096;

    static Optional<Descriptor> at(Memory memory, ThreadLayout layout, long address) {
        int word = memory.wordSize();
        if (!memory.has(address, layout.listOffset() + 3L * word)
                || (layout.storageBelowPointer() && memory.word(address) != address)) {
            return Optional.empty();
        }
        // The table's first entry points to the first block, which lies just before it.
        long firstBlock = address + layout.listOffset();
        for (int i = 0; i < SEARCHED_WORDS; i++, firstBlock += word) {
            long table = firstBlock + (long) SPECIFIC_BLOCK_WORDS * word;
            if (memory.wordOr(table, 0) == firstBlock) {
                long tableEnd = table + (long) SPECIFIC_BLOCKS * word;
                int id = (int) memory.unsigned(address + layout.listOffset() + 2L * word, 4);
                long pointer = layout.storageBelowPointer() ? address : threadPointerAbove(memory, tableEnd);
                return Optional.of(new Descriptor(address, id, pointer, table, stack(memory, address, tableEnd)));
            }
        }
        return Optional.empty();
    }

    /** The blocks of (sequence number, value) pairs. */
    List<Range> specifics(Memory memory) {
        List<Range> blocks = new ArrayList<>();
        for (long i = 0; i < SPECIFIC_BLOCKS; i++) {
            long block = memory.wordOr(specificTable + i * memory.wordSize(), 0);
            if (memory.mappingAt(block) != null) {
                blocks.add(Range.ofLength(block, (long) SPECIFIC_BLOCK_WORDS * memory.wordSize()));
            }
        }
        return blocks;
    }

    /** Looks for {@code stackblock}, {@code stackblock_size} and {@code guardsize}: a block around the descriptor. */
    private static Range stack(Memory memory, long descriptor, long from) {
        int word = memory.wordSize();
        for (long at = from; at < from + (long) SEARCHED_WORDS * word; at += word) {
            Range block = Range.ofLength(memory.wordOr(at, 0), memory.wordOr(at + word, 0));
            long guard = memory.wordOr(at + 2L * word, -1);
            if (block.start() != 0
                    && block.contains(descriptor)
                    && block.length() >= SMALLEST_STACK
                    && guard >= 0
                    && guard < descriptor - block.start()
                    && isMapped(memory, new Range(block.start() + guard, block.end()))) {
                return new Range(block.start() + guard, block.end());
            }
        }
        return Range.EMPTY;
    }

    /** The thread's result, its function and its argument may read as a block too. */
    private static boolean isMapped(Memory memory, Range range) {
        return memory.mappingsIn(range).stream()
                        .mapToLong(
                                mapping -> mapping.range().intersection(range).length())
                        .sum()
                == range.length();
    }

    /** The thread pointer's word leads to the vector of TLS blocks, and the first of those lies just above that word.
     */
    private static long threadPointerAbove(Memory memory, long from) {
        for (long at = from & -16; at < from + LARGEST_DESCRIPTOR; at += 16) {
            long distance = memory.wordOr(memory.wordOr(at, 0) + 16, 0) - at;
            if (distance >= 16 && distance <= 65536) {
                return at;
            }
        }
        return 0;
    }
}
