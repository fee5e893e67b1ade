package dev.gclens.image;

/** How addresses are written and rounded. */
public final class Addresses {
    private Addresses() {}

    public static String hex(long address) {
        return "0x" + Long.toHexString(address);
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
