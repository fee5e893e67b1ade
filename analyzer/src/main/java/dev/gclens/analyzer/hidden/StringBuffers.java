package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Memory;

/** Recognises the room that a string leaves unwritten. */
final class StringBuffers {
    private static final int MIN_TEXT = 2;
    private static final int MAX_TEXT = 4096;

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

    /** Whether a word is one of the last two of libstdc++'s {@code std::string}, which hold a short text or a capacity. */
    boolean include(long slot) {
        return isShort(slot - 2 * word) || isShort(slot - 3 * word) || (usesLibrary && isLong(slot - 3 * word));
    }

    /** Whether reused memory holds a C string that ends no later than in a word, which is then left from before. */
    boolean endsBefore(Holder holder, Word first) {
        long start = holder.range().start();
        int limit = (int) Math.min(MAX_TEXT, first.address() + word - start);
        return holder.fill() == Holder.Fill.RECYCLED
                && memory.text(start, limit)
                        .filter(text ->
                                text.length() >= MIN_TEXT && text.chars().allMatch(StringBuffers::isPrintable))
                        .isPresent();
    }

    static boolean isPrintable(int character) {
        return (character >= ' ' && character <= '~') || Character.isWhitespace(character);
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
