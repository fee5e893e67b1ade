package dev.gclens.image.trace.copy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;

/** Builds a little-endian C structure, field by field. */
final class Structure {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final int wordSize;

    Structure(int wordSize) {
        this.wordSize = wordSize;
    }

    Structure number(long value, int size) {
        for (int i = 0; i < size; i++) {
            bytes.write((int) (value >>> (8 * i)));
        }
        return this;
    }

    Structure words(long... values) {
        for (long value : values) {
            number(value, wordSize);
        }
        return this;
    }

    Structure add(byte[] more) {
        bytes.writeBytes(more);
        return this;
    }

    Structure add(MemorySegment more) {
        return add(more.toArray(JAVA_BYTE));
    }

    /** Adds zeros up to this length. */
    Structure padTo(int length) {
        return add(new byte[length - bytes.size()]);
    }

    Structure align(int alignment) {
        return add(new byte[-bytes.size() & (alignment - 1)]);
    }

    byte[] toBytes() {
        return bytes.toByteArray();
    }
}
