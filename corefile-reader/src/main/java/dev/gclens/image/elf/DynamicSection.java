package dev.gclens.image.elf;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;

/** A module's dynamic section as the loader left it in memory: pairs of a tag and a value, up to a tag of 0. */
public record DynamicSection(Memory memory, Range range) {
    /** The value of the first entry with this tag, or 0. */
    public long value(long tag) {
        int word = memory.wordSize();
        for (long entry = range.start(); entry < range.end() && memory.wordOr(entry, 0) != 0; entry += 2L * word) {
            if (memory.word(entry) == tag) {
                return memory.wordOr(entry + word, 0);
            }
        }
        return 0;
    }
}
