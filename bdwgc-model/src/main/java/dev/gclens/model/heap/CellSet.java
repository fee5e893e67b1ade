package dev.gclens.model.heap;

import java.util.function.IntConsumer;

/** A set of one heap's cells, as a bitmap. Threads may change it at once if they keep to different groups. */
public final class CellSet {
    private final long[] groups;

    CellSet(int groupCount) {
        groups = new long[groupCount];
    }

    /** The cell that the lowest of a group's {@code bits} stands for. */
    public static int lowest(int group, long bits) {
        return group * Heap.GROUP_SIZE + Long.numberOfTrailingZeros(bits);
    }

    public boolean contains(int cell) {
        return (groups[cell >>> 6] & 1L << cell) != 0;
    }

    /** Returns whether the cell is new to the set. */
    public boolean add(int cell) {
        long before = groups[cell >>> 6];
        long after = before | 1L << cell;
        groups[cell >>> 6] = after;
        return before != after;
    }

    public void remove(int cell) {
        groups[cell >>> 6] &= ~(1L << cell);
    }

    /** The members among one group's 64 cells, the first cell in the lowest bit. */
    public long bits(int group) {
        return groups[group];
    }

    public void addBits(int group, long bits) {
        groups[group] |= bits;
    }

    public CellSet addAll(CellSet other) {
        for (int group = 0; group < groups.length; group++) {
            groups[group] |= other.groups[group];
        }
        return this;
    }

    public CellSet removeAll(CellSet other) {
        for (int group = 0; group < groups.length; group++) {
            groups[group] &= ~other.groups[group];
        }
        return this;
    }

    public CellSet retainAll(CellSet other) {
        for (int group = 0; group < groups.length; group++) {
            groups[group] &= other.groups[group];
        }
        return this;
    }

    public CellSet copy() {
        CellSet copy = new CellSet(groups.length);
        System.arraycopy(groups, 0, copy.groups, 0, groups.length);
        return copy;
    }

    /** The first member that is not below {@code cell}, or -1. */
    public int next(int cell) {
        long wanted = -1L << cell;
        for (int group = cell >>> 6; group < groups.length; group++, wanted = -1L) {
            if ((groups[group] & wanted) != 0) {
                return lowest(group, groups[group] & wanted);
            }
        }
        return -1;
    }

    public boolean isEmpty() {
        return next(0) < 0;
    }

    public int size() {
        int size = 0;
        for (long bits : groups) {
            size += Long.bitCount(bits);
        }
        return size;
    }

    /** In address order. */
    public void forEach(IntConsumer action) {
        for (int cell = next(0); cell >= 0; cell = next(cell + 1)) {
            action.accept(cell);
        }
    }
}
