package dev.gclens.analyzer.evidence;

import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.malloc.MallocHeap;

/** Recognises strings, and the room that they leave unwritten. */
public final class Texts {
    private static final int MAX_LENGTH = 4096;

    private final Memory memory;
    private final MallocHeap malloc;
    private final long word;
    private final boolean usesLibrary;

    Texts(ProcessImage image, MallocHeap malloc) {
        this.memory = image.memory();
        this.malloc = malloc;
        this.word = memory.wordSize();
        this.usesLibrary =
                image.modules().stream().anyMatch(module -> module.name().startsWith("libstdc++"));
    }

    /** How many of a word's bytes, from the first, are characters. */
    static int printableBytes(long value) {
        int count = 0;
        for (int next = (int) value & 0xFF;
                count < Long.BYTES && isPrintable(next);
                next = (int) (value >>> (8 * count)) & 0xFF) {
            count++;
        }
        return count;
    }

    /** Whether a word reads as the start of a string. A lone character is a small number, unless old bytes follow it. */
    boolean begins(long value) {
        int count = printableBytes(value);
        boolean ends = count >= word || ((value >>> (8 * count)) & 0xFF) == 0;
        return (count >= 4 || (ends && (count >= 2 || (count == 1 && (int) value >>> 16 != 0))))
                && memory.mappingAt(value) == null;
    }

    /** Whether memory begins with a C string that ends no later than in the word at {@code slot}. */
    boolean endsBy(long start, long slot) {
        return begins(memory.wordOr(start, 0))
                && memory.text(start, (int) Math.min(MAX_LENGTH, slot + word - start))
                        .filter(text -> text.chars().allMatch(character -> character > 0x7F || isPrintable(character)))
                        .isPresent();
    }

    /** Whether a word is one of the last two of libstdc++'s {@code std::string}, which hold a short text or a capacity. */
    boolean isInStringObject(long slot) {
        return isShort(slot - 2 * word) || isShort(slot - 3 * word) || (usesLibrary && isLong(slot - 3 * word));
    }

    private static boolean isPrintable(int character) {
        return (character >= ' ' && character <= '~') || character == '\n' || character == '\t' || character == '\r';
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
        int chunk = malloc.chunkAt(text);
        return chunk >= 0
                && malloc.start(chunk) == text
                && length >= 0
                && length <= capacity
                && capacity >= 16
                && capacity < malloc.size(chunk)
                && (memory.wordOr(text + length, 1) & 0xFF) == 0;
    }

    /** Whether a word's low bytes are a few characters and the zero that ends them. */
    public static boolean beginsWithShortString(long word, int wordSize) {
        int characters = printableBytes(word);
        return characters <= wordSize / 2 && ((word >>> (8 * characters)) & 0xFF) == 0;
    }
}
