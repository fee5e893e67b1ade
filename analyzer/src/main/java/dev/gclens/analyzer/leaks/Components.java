package dev.gclens.analyzer.leaks;

import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Ranks;
import dev.gclens.model.mark.References;
import java.util.BitSet;

/**
 * The strongly connected components among some cells, by Pearce's one-array variant of Tarjan's algorithm ("A
 * space-efficient algorithm for finding strongly connected components", 2016), without recursion.
 */
final class Components {
    private final CellSet cells;
    private final References references;

    /** A cell's rank indexes the arrays below. */
    private final Ranks ranks;

    /** By rank: the least visit number that it reaches while it is open, and then its component, counted from the top. */
    private final int[] numbers;

    /** By rank of a component's number from the top: how many cells it has. */
    private final int[] sizes;

    private final BitSet reachesEarlier = new BitSet();
    private final int[] stack;
    private final int[] path;
    private final long[] positions;
    private int stackSize;
    private int visits = 1;
    private int component = Integer.MAX_VALUE;

    Components(References references, CellSet cells, int groupCount) {
        this.cells = cells;
        this.references = references;
        this.ranks = new Ranks(cells, groupCount);
        int count = ranks.count();
        numbers = new int[count];
        sizes = new int[count];
        stack = new int[count];
        path = new int[count];
        positions = new long[count];
        cells.forEach(cell -> {
            if (numbers[ranks.rank(cell)] == 0) {
                search(cell);
            }
        });
    }

    /** Whether two of the cells reach each other. */
    boolean together(int one, int other) {
        return cells.contains(other) && numbers[ranks.rank(one)] == numbers[ranks.rank(other)];
    }

    /** Whether a cell reaches itself through some other cell. */
    boolean isOnCycle(int cell) {
        return sizes[Integer.MAX_VALUE - numbers[ranks.rank(cell)]] > 1;
    }

    private void search(int start) {
        int depth = 0;
        open(start, depth);
        while (depth >= 0) {
            int cell = path[depth];
            references.resume(cell, positions[depth]);
            if (!references.advance()) {
                close(cell);
                if (--depth >= 0) {
                    lower(path[depth], cell);
                }
                continue;
            }
            positions[depth] = references.position();
            int target = references.target();
            if (cells.contains(target) && numbers[ranks.rank(target)] == 0) {
                open(target, ++depth);
            } else if (cells.contains(target)) {
                lower(cell, target);
            }
        }
    }

    private void open(int cell, int depth) {
        numbers[ranks.rank(cell)] = visits++;
        path[depth] = cell;
        positions[depth] = 0;
    }

    private void lower(int cell, int target) {
        if (numbers[ranks.rank(target)] < numbers[ranks.rank(cell)]) {
            numbers[ranks.rank(cell)] = numbers[ranks.rank(target)];
            reachesEarlier.set(ranks.rank(cell));
        }
    }

    private void close(int cell) {
        int rank = ranks.rank(cell);
        if (reachesEarlier.get(rank)) {
            stack[stackSize++] = rank;
            return;
        }
        int size = 1;
        for (; stackSize > 0 && numbers[rank] <= numbers[stack[stackSize - 1]]; size++) {
            numbers[stack[--stackSize]] = component;
        }
        sizes[Integer.MAX_VALUE - component] = size;
        numbers[rank] = component--;
    }
}
