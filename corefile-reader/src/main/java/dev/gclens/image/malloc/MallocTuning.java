package dev.gclens.image.malloc;

import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Words;
import dev.gclens.image.symbol.Symbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;

/**
 * The two variables by which glibc's malloc leaves nothing in the memory that it hands out.
 *
 * @param perturbByte the address of the byte with which it fills what is freed. It fills what it hands out with the
 *     complement, and does neither if the byte is 0.
 * @param cacheLimit the address of a limit on the threads' caches, whose chunks are never filled. At 0 they are unused.
 */
public record MallocTuning(long perturbByte, long cacheLimit) {
    private static final int PARAMETER_WORDS = 20;
    private static final int CACHE_BINS = 64;
    private static final int CACHE_COUNT = 7;
    private static final int LARGEST_CACHED = 1032;

    /** From 2.42 each cache has its own copy of the count, and malloc goes by the first size that is not cached. */
    private static final int FIRST_UNCACHED = 1041;

    private static final int LARGEST_FAST_CHUNK = 128;

    /** Neither is exported, so they are found through the functions that use them. Only for a 64-bit process. */
    public static Optional<MallocTuning> find(ProcessImage image, Symbols symbols) {
        Memory memory = image.memory();
        RangeSet data = new RangeSet(
                symbols.named("mallopt").map(symbol -> symbol.module().data()).orElse(List.of()));
        List<Long> settings = symbols.mentionedBy("mallopt").stream()
                .filter(address -> address % Integer.BYTES == 0 && data.contains(address))
                .toList();
        OptionalLong bins = settings.stream()
                .flatMapToLong(
                        setting -> LongStream.range(0, PARAMETER_WORDS).map(index -> setting + index * Long.BYTES))
                .filter(at -> memory.wordOr(at, 0) == CACHE_BINS
                        && LongStream.of(LARGEST_CACHED, FIRST_UNCACHED, 0)
                                .anyMatch(size -> size == memory.wordOr(at + Long.BYTES, -1)))
                .findFirst();
        if (bins.isEmpty()) {
            return Optional.empty();
        }
        long size = bins.getAsLong() + Long.BYTES;
        boolean goesByCount = memory.wordOr(size, 0) == LARGEST_CACHED;
        List<Long> bytes = new ArrayList<>(settings);
        bytes.removeAll(symbols.mentionedBy("malloc_trim"));
        if (goesByCount) {
            bytes.retainAll(symbols.mentionedBy("calloc"));
        } else {
            // What else mallopt sets is among the parameters, or is the limit of the fast bins.
            bytes.removeIf(at -> Math.abs(at - size) < PARAMETER_WORDS * Long.BYTES
                    || (memory.wordOr(at, 0) & 0xFF) == LARGEST_FAST_CHUNK);
        }
        return bytes.size() == 1
                ? Optional.of(new MallocTuning(bytes.getFirst(), goesByCount ? size + Long.BYTES : size))
                : Optional.empty();
    }

    public boolean cleans(Words memory) {
        return (int) memory.wordOr(perturbByte, 0) != 0 && (short) memory.wordOr(cacheLimit, 1) == 0;
    }

    public boolean isAsShipped(Words memory) {
        long limit = memory.wordOr(cacheLimit, 0);
        return (int) memory.wordOr(perturbByte, 1) == 0 && (limit == CACHE_COUNT || limit == FIRST_UNCACHED);
    }
}
