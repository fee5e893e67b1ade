package dev.gclens.image;

import java.util.OptionalLong;

/** How addresses are written and rounded. */
public final class Addresses {
    private Addresses() {}

    public static String hex(long address) {
        return "0x" + Long.toHexString(address);
    }

    /** Hexadecimal digits, with or without {@code 0x}. Empty for any other text. */
    public static OptionalLong parse(String text) {
        String digits = text.regionMatches(true, 0, "0x", 0, 2) ? text.substring(2) : text;
        try {
            return OptionalLong.of(Long.parseUnsignedLong(digits, 16));
        } catch (NumberFormatException _) {
            return OptionalLong.empty();
        }
    }

    /** As in {@code table+0x18}, or the bare name for offset 0. */
    public static String withOffset(String name, long offset) {
        return offset == 0 ? name : name + "+" + hex(offset);
    }

    /** The alignment must be a power of two. */
    public static long alignDown(long address, long alignment) {
        return address & -alignment;
    }

    /** The alignment must be a power of two. */
    public static long alignUp(long address, long alignment) {
        return alignDown(address + alignment - 1, alignment);
    }
}
