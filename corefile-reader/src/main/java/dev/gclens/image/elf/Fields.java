package dev.gclens.image.elf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;

/** Reads the fields of C structures. */
public final class Fields {
    private static final int LONGEST_TEXT = 1 << 16;

    private Fields() {}

    public static int unsigned16(MemorySegment bytes, long offset) {
        return Short.toUnsignedInt(bytes.get(JAVA_SHORT_UNALIGNED, offset));
    }

    public static int signed32(MemorySegment bytes, long offset) {
        return bytes.get(JAVA_INT_UNALIGNED, offset);
    }

    public static long unsigned32(MemorySegment bytes, long offset) {
        return Integer.toUnsignedLong(signed32(bytes, offset));
    }

    /** As much of the stretch as lies within {@code bytes}, whatever the offset and length are. */
    public static MemorySegment part(MemorySegment bytes, long offset, long length) {
        if (offset < 0 || length < 0 || offset > bytes.byteSize()) {
            return bytes.asSlice(0, 0);
        }
        return bytes.asSlice(offset, Math.min(length, bytes.byteSize() - offset));
    }

    /** The bytes of the C string at {@code offset}, which ends with {@code bytes} or after 64 KiB at the latest. */
    public static MemorySegment textBytes(MemorySegment bytes, long offset) {
        MemorySegment rest = part(bytes, offset, LONGEST_TEXT);
        long length = 0;
        while (length < rest.byteSize() && rest.get(JAVA_BYTE, length) != 0) {
            length++;
        }
        return rest.asSlice(0, length);
    }

    public static String text(MemorySegment bytes, long offset) {
        return new String(textBytes(bytes, offset).toArray(JAVA_BYTE), StandardCharsets.UTF_8);
    }
}
