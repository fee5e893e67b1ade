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
 * @param cacheCount the address of the most chunks of one size in a thread's cache, which are never filled
 */
public record MallocTuning(long perturbByte, long cacheCount) {
    private static final int DEFAULT_CACHE_COUNT = 7;
    private static final int CACHE_BINS = 64;
    private static final int LARGEST_CACHED = 1032;
    private static final int PARAMETER_WORDS = 20;

    /** Neither is exported, so they are found through the functions that use them. Only for a 64-bit process. */
    public static Optional<MallocTuning> find(ProcessImage image, Symbols symbols) {
        Memory memory = image.memory();
        RangeSet data = new RangeSet(
                symbols.named("mallopt").map(symbol -> symbol.module().data()).orElse(List.of()));
        List<Long> settings = symbols.mentionedBy("mallopt").stream()
                .filter(address -> address % Integer.BYTES == 0 && data.contains(address))
                .toList();
        List<Long> bytes = new ArrayList<>(settings);
        bytes.retainAll(symbols.mentionedBy("calloc"));
        bytes.removeAll(symbols.mentionedBy("malloc_trim"));
        OptionalLong count = settings.stream()
                .flatMapToLong(
                        setting -> LongStream.range(0, PARAMETER_WORDS).map(index -> setting + index * Long.BYTES))
                .filter(bins ->
                        memory.wordOr(bins, 0) == CACHE_BINS && memory.wordOr(bins + Long.BYTES, 0) == LARGEST_CACHED)
                .findFirst();
        return bytes.size() == 1 && count.isPresent()
                ? Optional.of(new MallocTuning(bytes.getFirst(), count.getAsLong() + 2 * Long.BYTES))
                : Optional.empty();
    }

    public boolean cleans(Words memory) {
        return (int) memory.wordOr(perturbByte, 0) != 0 && (short) memory.wordOr(cacheCount, 1) == 0;
    }

    public boolean isAsShipped(Words memory) {
        return (int) memory.wordOr(perturbByte, 1) == 0 && memory.wordOr(cacheCount, 0) == DEFAULT_CACHE_COUNT;
    }
}
