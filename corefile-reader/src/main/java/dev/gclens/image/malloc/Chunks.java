package dev.gclens.image.malloc;

import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;

/**
 * The format of glibc's chunks. A chunk's header is two words: the previous chunk's size, if that one is free, and its
 * own size with three flags. The payload follows, and runs on into the first word of the next header.
 */
record Chunks(Memory memory, int word, int alignment) {
    static final int PREVIOUS_IN_USE = 1;
    static final int MAPPED = 2;
    static final int FLAGS = 7;
    static final int PAGE = 4096;

    int headerSize() {
        return 2 * word;
    }

    /** The first header at or above {@code address} whose payload is aligned. */
    long firstFrom(long address) {
        return Addresses.alignUp(address + headerSize(), alignment) - headerSize();
    }

    /** With its flags, or -1 if it cannot be read. */
    long sizeField(long header) {
        return memory.wordOr(header + word, -1);
    }

    long size(long header) {
        return sizeField(header) & ~FLAGS;
    }

    long previousSize(long header) {
        return memory.wordOr(header, -1);
    }

    /** Whether a chunk in a heap that ends at {@code limit} can have this size field. */
    boolean isPlausible(long header, long sizeField, long limit) {
        long size = sizeField & ~FLAGS;
        return size >= 4L * word
                && size <= limit - header
                && (sizeField & MAPPED) == 0
                && (size & (alignment - 1)) == 0;
    }

    /** What {@code malloc_usable_size} says. Before 2.43 a mapped chunk reaches to a page's end, and has no word beyond. */
    long usableSize(long payload) {
        long field = sizeField(payload - headerSize());
        long size = field & ~FLAGS;
        return size - ((field & MAPPED) != 0 && (payload - headerSize() + size) % PAGE == 0 ? headerSize() : word);
    }
}
