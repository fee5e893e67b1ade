package dev.gclens.image.elf;

import dev.gclens.image.Range;

/** One entry of an ELF file's segment table, unchecked. */
public record ProgramHeader(
        int type, int flags, long offset, long address, long fileSize, long memorySize, long alignment) {
    public static final int LOAD = 1;
    public static final int DYNAMIC = 2;
    public static final int NOTE = 4;
    public static final int TLS = 7;

    public static final int RELRO = 0x6474e552;

    public boolean writable() {
        return (flags & 2) != 0;
    }

    public boolean executable() {
        return (flags & 1) != 0;
    }

    /** Where it lies in a process whose loader added {@code bias} to every address. */
    public Range range(long bias) {
        return Range.ofLength(bias + address, memorySize);
    }
}
