package dev.gclens.image.malloc;

import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.Optional;

/**
 * Two figures of glibc's {@code mp_}.
 *
 * @param mappedBytes the total of the chunks that have a mapping of their own
 * @param firstBreak where the main arena's first memory starts
 */
record MallocParameters(long mappedBytes, long firstBreak) {
    private static final int DEFAULT_MOST_MAPPINGS = 65536;
    private static final int FARTHEST_FROM_ARENA = 16384;

    /** Recognised by its limit on mappings, so not found if the program has changed that. */
    static Optional<MallocParameters> near(MallocArena main, Chunks chunks) {
        Memory memory = main.memory();
        int word = memory.wordSize();
        Range searched = new Range(main.address() - FARTHEST_FROM_ARENA, main.address() + FARTHEST_FROM_ARENA);
        for (long limit = searched.start(); limit < searched.end(); limit += 4) {
            if ((int) memory.wordOr(limit, 0) != DEFAULT_MOST_MAPPINGS) {
                continue;
            }
            long sizes = Addresses.alignUp(limit + 12, word);
            long mapped = memory.wordOr(sizes, -1);
            long mostMapped = memory.wordOr(sizes + word, -1);
            long firstBreak = memory.wordOr(sizes + 2L * word, 0);
            long first = chunks.firstFrom(firstBreak);
            if (mapped >= 0
                    && mapped <= mostMapped
                    && (mapped | mostMapped) % Chunks.PAGE == 0
                    && (chunks.sizeField(first) & Chunks.FLAGS) == Chunks.PREVIOUS_IN_USE
                    && chunks.previousSize(first) == 0) {
                return Optional.of(new MallocParameters(mapped, firstBreak));
            }
        }
        return Optional.empty();
    }
}
