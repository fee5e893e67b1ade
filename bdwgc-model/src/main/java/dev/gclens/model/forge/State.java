package dev.gclens.model.forge;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.model.Vitals;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * The block of twelve words in which Forge's runtime keeps all its state.
 *
 * @param constants the read-only data, which is a root
 */
record State(
        long address,
        Range heap,
        long freeHead,
        long stackTop,
        Range constants,
        long allocations,
        long frees,
        long collections,
        long liveBytes,
        long bytesSinceCollection) {
    static final int WORD = 8;
    private static final int SIZE = 12 * WORD;
    private static final int COLLECTIONS_OFFSET = 8 * WORD;
    private static final int SINCE_COLLECTION_OFFSET = 10 * WORD;

    /** Empty unless the words at this address agree with each other and with the process's mappings. */
    static Optional<State> at(ProcessImage image, long address) {
        Memory memory = image.memory();
        Range heap = new Range(memory.wordOr(address, 0), memory.wordOr(address + WORD, 0));
        if (heap.length() < 2 * WORD || heap.start() % WORD != 0 || !memory.has(address, SIZE)) {
            return Optional.empty();
        }
        long[] words = new long[SIZE / WORD];
        Arrays.setAll(words, index -> memory.word(address + (long) index * WORD));
        State state = new State(
                address,
                heap,
                words[2],
                words[3],
                new Range(words[4], words[5]),
                words[6],
                words[7],
                words[8],
                words[9],
                words[10]);
        return state.fits(image) ? Optional.of(state) : Optional.empty();
    }

    Range range() {
        return Range.ofLength(address, SIZE);
    }

    /** Forge's compiler puts the heap directly after the state, which no chance arrangement of words imitates. */
    boolean adjoinsHeap() {
        return range().end() == heap.start();
    }

    Vitals.Counters counters() {
        return new Vitals.Counters(
                OptionalLong.of(address + COLLECTIONS_OFFSET), OptionalLong.of(address + SINCE_COLLECTION_OFFSET));
    }

    private boolean fits(ProcessImage image) {
        Memory memory = image.memory();
        Mapping stack = memory.mappingAt(stackTop - 1);
        boolean constantsMapped = constants.start() == constants.end()
                || (!constants.isEmpty()
                        && memory.mappingAt(constants.start()) != null
                        && memory.mappingAt(constants.end() - 1) != null);
        return isWritable(memory, heap.start())
                && isWritable(memory, heap.end() - 1)
                && !heap.overlaps(range())
                && stack != null
                && stack.writable()
                && stack.path() == null
                && !heap.contains(stackTop - 1)
                && constantsMapped
                && allocations > 0
                && (frees | collections | bytesSinceCollection) >= 0;
    }

    private static boolean isWritable(Memory memory, long address) {
        Mapping mapping = memory.mappingAt(address);
        return mapping != null && mapping.writable();
    }
}
