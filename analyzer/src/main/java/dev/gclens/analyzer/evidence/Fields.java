package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.MemoryMap;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.malloc.MallocHeap;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** Reads the words that lie between a holder's pointers. */
record Fields(ProcessImage image, MemoryMap map, MallocHeap malloc, Targets targets, Texts texts) {
    Memory memory() {
        return image.memory();
    }

    boolean isCodeAt(long slot) {
        return image.isCode(memory().wordOr(slot, 0));
    }

    int blockSize() {
        return targets.collector().heap().blockSize();
    }

    boolean isSmallObject(long address) {
        return targets.size(address) < blockSize();
    }

    /** Whether each word is zero, a small number or two, or a live address: neither text nor an allocator's link. */
    boolean areInitialised(Range fields) {
        return count(fields, value -> !isInitialised(value)) == 0;
    }

    boolean isInitialised(long value) {
        if (map.is(value, Area.Use.MALLOC)) {
            return malloc.chunkAt(value) >= 0;
        }
        if (memory().mappingAt(value) != null) {
            return !malloc.bookkeeping().contains(value);
        }
        // A freed chunk's link is its own page number when its list ends there.
        return !malloc.extent().contains(value << 12)
                && Math.abs((int) value) < 1 << 20
                && Math.abs(value >> 32) < 1 << 14;
    }

    /** Whether a header is all zeros, or has the number of the elements that follow it. */
    boolean areEmptyOrCount(Range header, long count) {
        // Among thousands of numbers, one would match.
        boolean isShort = header.length() <= Names.STEADY_SIZE;
        return count(header, _ -> true) == 0
                || (isShort
                        && count(header, value -> value == count || (int) value == count || value >>> 32 == count) > 0);
    }

    boolean includeText(Range fields) {
        return (!fields.isEmpty() && texts.begins(memory().wordOr(fields.start(), 0)))
                || count(fields, value -> Texts.printableBytes(value) >= 4 && texts.begins(value)) > 0;
    }

    /** Among the words that are not zero. */
    long count(Range range, LongPredicate test) {
        return memory().count(range, (_, value) -> test.test(value));
    }

    /** Whether each of {@code count} records begins with text, or each with a double of an everyday magnitude. */
    boolean beginAlike(long start, long stride, int count) {
        long[] firsts = LongStream.range(0, count)
                .map(record -> memory().wordOr(start + record * stride, 0))
                .toArray();
        return LongStream.of(firsts).allMatch(texts::begins)
                || LongStream.of(firsts)
                        .allMatch(first -> Math.abs(Math.getExponent(Double.longBitsToDouble(first))) < 64);
    }
}
