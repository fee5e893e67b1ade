package dev.gclens.model.heap;

import java.util.Arrays;
import java.util.BitSet;

/** Numbers the members of a set of cells without gaps, in address order. Cell ids have gaps, and cover garbage too. */
public final class Ranks {
    private static final int STRIDE_BITS = 5;

    private final CellSet cells;

    /** By group: how many members lie before it. One more entry has the total. */
    private final int[] before;

    /** The group of every 32nd member. */
    private final int[] signposts;

    public Ranks(CellSet cells, int groupCount) {
        this.cells = cells;
        this.before = new int[groupCount + 1];
        this.signposts = new int[(cells.size() >>> STRIDE_BITS) + 1];
        for (int group = 0, signpost = 0; group < groupCount; group++) {
            before[group + 1] = before[group] + Long.bitCount(cells.bits(group));
            while ((long) signpost << STRIDE_BITS < before[group + 1]) {
                signposts[signpost++] = group;
            }
        }
    }

    public int count() {
        return before[before.length - 1];
    }

    /** How many members lie before a group, which may be the one after the last. */
    public int before(int group) {
        return before[group];
    }

    /** -1 for a cell that is no member. */
    public int rank(int cell) {
        int group = cell / Heap.GROUP_SIZE;
        long bits = cells.bits(group);
        return (bits & 1L << cell) == 0 ? -1 : before[group] + Long.bitCount(bits & ((1L << cell) - 1));
    }

    public int cell(int rank) {
        int group = signposts[rank >>> STRIDE_BITS];
        while (before[group + 1] <= rank) {
            group++;
        }
        return CellSet.lowest(group, Long.expand(1L << (rank - before[group]), cells.bits(group)));
    }

    /** The members with these ranks. */
    public CellSet cells(BitSet ranks) {
        long[] words = Arrays.copyOf(ranks.toLongArray(), count() / Long.SIZE + 2);
        CellSet chosen = new CellSet(before.length - 1);
        for (int group = 0; group < before.length - 1; group++) {
            int first = before[group];
            // In two steps, since a shift by 64 is none.
            long bits = words[first / Long.SIZE] >>> first | words[first / Long.SIZE + 1] << 1 << ~first;
            chosen.addBits(group, Long.expand(bits, cells.bits(group)));
        }
        return chosen;
    }
}
