package dev.gclens.analyzer.watch;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.trace.Tracee;
import dev.gclens.image.trace.linux.LiveMapping;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** A quick look at memory that is about to be unmapped. Most of it is text or numbers, and not worth a check. */
final class DepartingMemory {
    /** A container fills from its start, and a stack from its end. */
    private static final int BYTES_AT_EACH_END = 64 << 10;

    private DepartingMemory() {}

    /** Whether it seems to point into other anonymous memory, which is where the collector's heap lies. */
    static boolean holdsPointers(Tracee process, Range range) {
        RangeSet targets = new RangeSet(LiveMapping.listed(process.memory().thread()).stream()
                .filter(region -> !region.isFile() && region.isReadable())
                .map(LiveMapping::range)
                .toList());
        int wordSize = process.wordSize();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(Math.min(range.length(), BYTES_AT_EACH_END));
            for (long start : List.of(range.start(), range.end() - bytes.byteSize())) {
                process.memory().read(start, bytes);
                for (long at = 0; at + wordSize <= bytes.byteSize(); at += wordSize) {
                    long word = Memory.word(bytes, at, wordSize);
                    if (word != 0 && !range.contains(word) && targets.contains(word)) {
                        return true;
                    }
                }
            }
        }
        return false;
    }
}
