package dev.gclens.model.heap;

/** A place in the heap, packed into a {@code long} for hot loops: a cell and an offset into it. Negative for none. */
public final class Location {
    public static final long NONE = -1;

    private Location() {}

    static long of(int cell, long offset) {
        return Math.min(offset, Integer.MAX_VALUE) << 32 | cell;
    }

    /** The cell, or -1 for {@link #NONE}. */
    public static int cell(long location) {
        return (int) location;
    }

    /** The offset from the cell's base, capped at 2 GiB, or -1 for {@link #NONE}. */
    public static int offset(long location) {
        return (int) (location >> 32);
    }
}
