package dev.gclens.analyzer.dominators;

import dev.gclens.analyzer.lists.Ints;

/**
 * The Semi-NCA algorithm of Georgiadis, Tarjan and Werneck ("Finding Dominators in Practice", 2006), over vertices that
 * are numbered depth first from 0. Skew-binary jump pointers keep its last step from being quadratic.
 */
final class SemiNca {
    private static final int WINDOW = 1 << 14;

    /** By vertex: its parent in the search, and in the end its dominator. */
    private final int[] parents;

    /** By vertex: the least vertex that is known to reach it through greater ones alone. */
    private final int[] semidominators;

    /**
     * By vertex, two numbers that are always read together. While edges are added: the caller's note, and the end in
     * {@code edges} of the latest edge from a greater vertex. Then an ancestor, and the least semidominator on the way
     * up to it. Last, an ancestor among the dominators, and the depth there.
     */
    private final long[] pairs;

    /** For each edge to a lesser vertex: its source, and the end of the previous edge to that vertex, or 0. */
    private final Ints edges = new Ints();

    SemiNca(int count) {
        parents = new int[count];
        semidominators = new int[count];
        pairs = new long[count];
    }

    /** Adds an edge of the search tree. The search may leave a {@link #note} with the child. */
    void addChild(int parent, int child, int note) {
        parents[child] = parent;
        semidominators[child] = parent;
        pairs[child] = pair(note, 0);
    }

    void addEdge(int from, int to) {
        if (from < to) {
            semidominators[to] = Math.min(semidominators[to], from);
        } else if (from > to) {
            edges.add(from);
            edges.add(second(to));
            pairs[to] = pair(first(to), edges.size());
        }
    }

    int parent(int vertex) {
        return parents[vertex];
    }

    int note(int vertex) {
        return first(vertex);
    }

    /** The immediate dominator of each vertex but 0. */
    int[] solve() {
        for (int vertex = parents.length - 1; vertex > 0; vertex--) {
            int least = semidominators[vertex];
            for (int end = second(vertex); end != 0 && least > 0; end = edges.get(end - 1)) {
                least = Math.min(least, leastAbove(edges.get(end - 2), vertex));
            }
            semidominators[vertex] = least;
            pairs[vertex] = pair(parents[vertex], least);
            if (vertex % WINDOW == 0) {
                flatten(vertex);
            }
        }
        pairs[0] = pair(0, 0);
        for (int vertex = 1; vertex < parents.length; vertex++) {
            int bound = semidominators[vertex];
            int dominator = parents[vertex];
            while (dominator > bound) {
                dominator = first(dominator) >= bound ? first(dominator) : parents[dominator];
            }
            parents[vertex] = dominator;
            int jump = first(dominator);
            boolean doubles = second(dominator) - second(jump) == second(jump) - second(first(jump));
            pairs[vertex] = pair(doubles ? first(jump) : dominator, second(dominator) + 1);
        }
        return parents;
    }

    /**
     * Makes each vertex of a window point out of it. A deep search tree is otherwise climbed through a dozen vertices
     * that are in no cache; now all climbs pass through the same few.
     */
    private void flatten(int start) {
        for (int vertex = start; vertex < pairs.length && vertex - start < WINDOW; vertex++) {
            skipAncestor(vertex, start - 1);
        }
    }

    private void skipAncestor(int vertex, int bound) {
        int ancestor = first(vertex);
        if (ancestor > bound) {
            pairs[vertex] = pair(first(ancestor), Math.min(second(vertex), second(ancestor)));
        }
    }

    /** The least semidominator of a vertex and its ancestors that are greater than {@code bound}. It halves the path. */
    private int leastAbove(int start, int bound) {
        int least = Integer.MAX_VALUE;
        for (int vertex = start; vertex > bound; vertex = first(vertex)) {
            skipAncestor(vertex, bound);
            least = Math.min(least, second(vertex));
        }
        return least;
    }

    private int first(int vertex) {
        return (int) (pairs[vertex] >> 32);
    }

    private int second(int vertex) {
        return (int) pairs[vertex];
    }

    private static long pair(int first, int second) {
        return (long) first << 32 | second;
    }
}
