package dev.gclens.image.trace.copy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;

/** Builds a little-endian C structure, field by field. */
final class StructureBuilder {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final int wordSize;

    StructureBuilder(int wordSize) {
        this.wordSize = wordSize;
    }

    StructureBuilder number(long value, int size) {
        for (int i = 0; i < size; i++) {
            bytes.write((int) (value >>> (8 * i)));
        }
        return this;
    }

    StructureBuilder words(long... values) {
        for (long value : values) {
            number(value, wordSize);
        }
        return this;
    }

    StructureBuilder add(byte[] more) {
        bytes.writeBytes(more);
        return this;
    }

    StructureBuilder add(MemorySegment more) {
        return add(more.toArray(JAVA_BYTE));
    }

    /** Adds zeros up to this length. */
    StructureBuilder padTo(int length) {
        return add(new byte[length - bytes.size()]);
    }

    StructureBuilder align(int alignment) {
        return add(new byte[-bytes.size() & (alignment - 1)]);
    }

    byte[] toBytes() {
        return bytes.toByteArray();
    }
}
