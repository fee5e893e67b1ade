package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Memory;

/**
 * Recognises the last two words of libstdc++'s {@code std::string}, which follow its pointer and its length. They hold a
 * short text or a long one's capacity, and the rest of them is never written.
 */
final class StringBuffers {
    private final Subject subject;
    private final Memory memory;
    private final long word;
    private final boolean usesLibrary;

    StringBuffers(Subject subject) {
        this.subject = subject;
        this.memory = subject.memory();
        this.word = subject.wordSize();
        this.usesLibrary = subject.image().modules().stream()
                .anyMatch(module -> module.name().startsWith("libstdc++"));
    }

    boolean include(long slot) {
        return isShort(slot - 2 * word) || isShort(slot - 3 * word) || (usesLibrary && isLong(slot - 3 * word));
    }

    /** A short string points to its own buffer. */
    private boolean isShort(long string) {
        return memory.wordOr(string, 0) == string + 2 * word
                && Long.compareUnsigned(memory.wordOr(string + word, -1), 16) < 0;
    }

    /** A long one points to a chunk that was allocated for its capacity and a terminator. */
    private boolean isLong(long string) {
        long text = memory.wordOr(string, 0);
        long length = memory.wordOr(string + word, -1);
        long capacity = memory.wordOr(string + 2 * word, 0);
        int chunk = subject.malloc().chunkAt(text);
        return chunk >= 0
                && subject.malloc().start(chunk) == text
                && length >= 0
                && length <= capacity
                && capacity >= 16
                && capacity < subject.malloc().size(chunk)
                && (memory.wordOr(text + length, 1) & 0xFF) == 0;
    }
}
