package dev.gclens.analyzer.evidence;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** Tells without types that an array's slots were released: a word of each says so, and says otherwise where it is in use. */
record Pools(Memory memory) {
    private static final int MAX_SLOT_WORDS = 16;

    /** Whether some field sets all the words that are at fault apart from all the others. */
    boolean separatesFaults(Range pool, List<HeldWord> words) {
        long stride = stride(words);
        int wordSize = memory.wordSize();
        long faults = words.stream().filter(HeldWord::isAtFault).count();
        if (stride == 0 || words.size() - faults < 2) {
            return false;
        }
        for (long distance = wordSize - stride; distance < stride; distance += wordSize) {
            if (distance != 0
                    && (separates(words, distance, value -> value == 0, 0)
                            || separates(words, distance, value -> (value & 0xFF) == 0, 0)
                            || separates(words, distance, value -> (int) value < 0, 1)
                            || separates(words, distance, pool::contains, 1))) {
                return true;
            }
        }
        return false;
    }

    /** Whether each slot of an untyped array has its pointer and otherwise zeros, one of which may be such a field. */
    boolean areBlank(List<HeldWord> words) {
        long stride = stride(words);
        Range slots = new Range(words.getFirst().address(), words.getLast().address());
        if (stride == 0
                || slots.length() != stride * (words.size() - 1)
                || words.stream().anyMatch(word -> word.typed() != null || !word.isAtFault())) {
            return false;
        }
        return LongStream.iterate(slots.start(), at -> at < slots.end(), at -> at + memory.wordSize())
                .allMatch(at -> (at - slots.start()) % stride == 0 || memory.wordOr(at, 1) == 0);
    }

    /** 0 unless the words are fields of small records. */
    private long stride(List<HeldWord> words) {
        long stride = Pattern.stride(
                words.stream().limit(Pattern.CONTAINER).map(HeldWord::word).toList());
        return stride > memory.wordSize() && stride <= (long) MAX_SLOT_WORDS * memory.wordSize() ? stride : 0;
    }

    /** The last slot of a free list links to nothing, and is one of the {@code exceptions}. */
    private boolean separates(List<HeldWord> words, long distance, LongPredicate test, int exceptions) {
        long[][] counts = new long[2][2];
        for (HeldWord word : words) {
            counts[word.isAtFault() ? 1 : 0][test.test(memory.wordOr(word.address() + distance, 0)) ? 1 : 0]++;
        }
        int inUse = counts[0][0] > 0 ? 0 : 1;
        return counts[0][1 - inUse] == 0 && counts[1][inUse] <= exceptions && counts[1][1 - inUse] > exceptions;
    }
}
