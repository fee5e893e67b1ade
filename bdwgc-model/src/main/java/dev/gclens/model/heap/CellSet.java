package dev.gclens.model.heap;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.LongBinaryOperator;

/**
 * A set of one heap's cells, as a bitmap. An analysis holds dozens that are nearly empty or nearly equal, so sets share
 * their pages until one writes. Threads may change a set at once if each keeps to its own pages, or to its own groups
 * among those that have been {@linkplain #reserve reserved}.
 */
@SuppressWarnings("ReferenceEquality") // Whether two pages are one is the very question.
public final class CellSet {
    private static final int PAGE_BITS = 11;
    public static final int PAGE_GROUPS = 1 << PAGE_BITS;

    private static final long[] EMPTY = new long[PAGE_GROUPS];

    private final int groupCount;
    private final long[][] pages;
    private final boolean[] owned;

    CellSet(int groupCount) {
        this(groupCount, new long[Math.ceilDiv(groupCount, PAGE_GROUPS)][]);
        Arrays.fill(pages, EMPTY);
    }

    private CellSet(int groupCount, long[][] pages) {
        this.groupCount = groupCount;
        this.pages = pages;
        this.owned = new boolean[pages.length];
    }

    /** The cell that the lowest of a group's {@code bits} stands for. */
    public static int lowest(int group, long bits) {
        return group * Heap.GROUP_SIZE + Long.numberOfTrailingZeros(bits);
    }

    /** Visits the cells that a group's {@code bits} stand for. */
    public static void forEach(int group, long bits, IntConsumer action) {
        for (long left = bits; left != 0; left &= left - 1) {
            action.accept(lowest(group, left));
        }
    }

    public boolean contains(int cell) {
        return (bits(cell >>> 6) & 1L << cell) != 0;
    }

    /** Returns whether the cell is new to the set. */
    public boolean add(int cell) {
        long before = bits(cell >>> 6);
        setBits(cell >>> 6, before | 1L << cell);
        return (before & 1L << cell) == 0;
    }

    public void remove(int cell) {
        setBits(cell >>> 6, bits(cell >>> 6) & ~(1L << cell));
    }

    /** The members among one group's 64 cells, the first cell in the lowest bit. */
    public long bits(int group) {
        return pages[pageOf(group)][group & PAGE_GROUPS - 1];
    }

    public void setBits(int group, long bits) {
        writable(pageOf(group))[group & PAGE_GROUPS - 1] = bits;
    }

    public void addBits(int group, long bits) {
        if (bits != 0) {
            setBits(group, bits(group) | bits);
        }
    }

    public void reserve(int group) {
        writable(pageOf(group));
    }

    public CellSet addAll(CellSet other) {
        for (int page = 0; page < pages.length; page++) {
            if (pages[page] == EMPTY) {
                other.owned[page] = false;
                pages[page] = other.pages[page];
            } else if (other.pages[page] != EMPTY && other.pages[page] != pages[page]) {
                combine(page, other, (mine, theirs) -> mine | theirs);
            }
        }
        return this;
    }

    public CellSet removeAll(CellSet other) {
        for (int page = 0; page < pages.length; page++) {
            if (other.pages[page] == pages[page]) {
                clear(page);
            } else if (pages[page] != EMPTY && other.pages[page] != EMPTY) {
                combine(page, other, (mine, theirs) -> mine & ~theirs);
            }
        }
        return this;
    }

    public CellSet retainAll(CellSet other) {
        for (int page = 0; page < pages.length; page++) {
            if (other.pages[page] == EMPTY) {
                clear(page);
            } else if (pages[page] != EMPTY && other.pages[page] != pages[page]) {
                combine(page, other, (mine, theirs) -> mine & theirs);
            }
        }
        return this;
    }

    public CellSet copy() {
        Arrays.fill(owned, false);
        return new CellSet(groupCount, pages.clone());
    }

    /** The first member that is not below {@code cell}, or -1. */
    public int next(int cell) {
        long wanted = -1L << cell;
        for (int group = cell >>> 6; group < groupCount; group++, wanted = -1L) {
            if (pages[pageOf(group)] == EMPTY) {
                group |= PAGE_GROUPS - 1;
            } else if ((bits(group) & wanted) != 0) {
                return lowest(group, bits(group) & wanted);
            }
        }
        return -1;
    }

    public boolean isEmpty() {
        return next(0) < 0;
    }

    public int size() {
        int size = 0;
        for (long[] page : pages) {
            for (int i = 0; i < PAGE_GROUPS && page != EMPTY; i++) {
                size += Long.bitCount(page[i]);
            }
        }
        return size;
    }

    /** In address order. */
    public void forEach(IntConsumer action) {
        for (int cell = next(0); cell >= 0; cell = next(cell + 1)) {
            action.accept(cell);
        }
    }

    private static int pageOf(int group) {
        return group >>> PAGE_BITS;
    }

    private long[] writable(int page) {
        if (!owned[page]) {
            pages[page] = pages[page].clone();
            owned[page] = true;
        }
        return pages[page];
    }

    private void clear(int page) {
        pages[page] = EMPTY;
        owned[page] = false;
    }

    private void combine(int page, CellSet other, LongBinaryOperator operator) {
        long[] mine = writable(page);
        long[] theirs = other.pages[page];
        for (int i = 0; i < groupsIn(page); i++) {
            mine[i] = operator.applyAsLong(mine[i], theirs[i]);
        }
    }

    private int groupsIn(int page) {
        return Math.min(PAGE_GROUPS, groupCount - page * PAGE_GROUPS);
    }
}
