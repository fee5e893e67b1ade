package dev.gclens.image.malloc;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * One {@code struct malloc_state}: a lock and flags, the fast bins, the top chunk, the last remainder, 127 bins of two
 * words, a bitmap, and five words of links and counts. Only the part before the top chunk differs between versions.
 *
 * @param topOffset where the pointer to the top chunk lies
 */
record MallocArena(Memory memory, long address, long topOffset) {
    private static final int BINS = 127;
    private static final int BITMAP_SIZE = 16;
    private static final int LONGEST_HEAD = 128;
    private static final int MAX_ARENAS = 8192;
    private static final int NOT_CONTIGUOUS = 2;

    /**
     * The main arena, if it lies in {@code data}. An empty bin points twice to two words before itself, and the last
     * bin is never used, so an arena that has been set up always shows that pattern just before its bitmap.
     */
    static Optional<MallocArena> findMain(Memory memory, Range data) {
        List<MallocArena> found = new ArrayList<>();
        long word = memory.wordSize();
        memory.forEachWordIn(data, data, (bin, value) -> {
            if (value == bin - 2 * word && isEmptyBin(memory, bin) && !isEmptyBin(memory, bin + 2 * word)) {
                withTopField(memory, bin - 2 * BINS * word).ifPresent(found::add);
            }
        });
        return found.isEmpty() ? Optional.empty() : Optional.of(found.getFirst());
    }

    /** The ring of arenas leads back to where the main one starts. */
    private static Optional<MallocArena> withTopField(Memory memory, long topField) {
        int soundBins = 0;
        long word = memory.wordSize();
        for (long bin = topField + 2 * word; bin <= topField + 2 * BINS * word; bin += 2 * word) {
            soundBins += memory.wordOr(memory.wordOr(bin, 0) + 3 * word, 0) == bin - 2 * word ? 1 : 0;
        }
        long toNext = toNextField(memory);
        long next = memory.wordOr(topField + toNext, 0);
        for (long offset = 8; soundBins > BINS / 2 && offset <= LONGEST_HEAD; offset += 4) {
            MallocArena arena = new MallocArena(memory, topField - offset, offset);
            if (next == arena.address || arena.ring().getLast().next() == arena.address) {
                return Optional.of(arena);
            }
        }
        return Optional.empty();
    }

    /** This arena and the others, as far as the links are sound. */
    List<MallocArena> ring() {
        List<MallocArena> arenas = new ArrayList<>(List.of(this));
        MallocArena other = new MallocArena(memory, next(), topOffset);
        while (other.address != address && other.hasEmptyLastBin() && arenas.size() < MAX_ARENAS) {
            arenas.add(other);
            other = new MallocArena(memory, other.next(), topOffset);
        }
        return arenas;
    }

    Range range() {
        return Range.ofLength(address, topOffset + toNextField(memory) + 5L * memory.wordSize());
    }

    /** With the flag before them that says whether any is in use. */
    Range fastBins() {
        return new Range(address + 8, address + topOffset);
    }

    long top() {
        return memory.wordOr(address + topOffset, 0);
    }

    /** The bytes taken from the system. For the main arena, this counts what others took with sbrk in between. */
    long systemBytes() {
        return memory.wordOr(range().end() - 2L * memory.wordSize(), 0);
    }

    /** False once sbrk has failed and the main arena has turned to mmap. */
    boolean isContiguous() {
        return (memory.wordOr(address + 4, 0) & NOT_CONTIGUOUS) == 0;
    }

    /** i386 went from 8 to 16 in glibc 2.26, and with that from ten fast bins to eleven. */
    int alignment() {
        return memory.wordSize() == 4 && topOffset == 8 + 10 * 4 ? 8 : 16;
    }

    private long next() {
        return memory.wordOr(address + topOffset + toNextField(memory), 0);
    }

    private boolean hasEmptyLastBin() {
        return isEmptyBin(memory, address + topOffset + 2L * BINS * memory.wordSize());
    }

    private static long toNextField(Memory memory) {
        return (2 + 2L * BINS) * memory.wordSize() + BITMAP_SIZE;
    }

    private static boolean isEmptyBin(Memory memory, long bin) {
        long self = bin - 2L * memory.wordSize();
        return memory.wordOr(bin, 0) == self && memory.wordOr(bin + memory.wordSize(), 0) == self;
    }
}
