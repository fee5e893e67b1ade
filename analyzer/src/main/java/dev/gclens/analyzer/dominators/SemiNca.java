package dev.gclens.analyzer.dominators;

import dev.gclens.analyzer.lists.Ints;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * The Semi-NCA algorithm of Georgiadis, Tarjan and Werneck ("Finding Dominators in Practice", 2006), over vertices that
 * are numbered depth first from 0. Skew-binary jump pointers keep its last step from being quadratic.
 */
final class SemiNca {
    private static final int WINDOW = 1 << 14;
    private static final int FETCHED_AT_ONCE = 512;

    /** By vertex: its parent in the search, and in the end its dominator. */
    private final int[] parents;

    /**
     * By vertex, two numbers that are always read together. First, where its {@code sources} begin, and the least vertex
     * with an edge to it. Then an ancestor, and the least semidominator on the way up to it. Last, an ancestor among
     * the dominators, and the depth there.
     */
    private final long[] pairs;

    /** For each vertex in turn, the greater vertices that have an edge to it. */
    private int[] sources = new int[0];

    @SuppressWarnings("UnusedVariable")
    private long fetched;

    @FunctionalInterface
    interface EdgeVisitor {
        void visit(int from, int to);
    }

    SemiNca(int count) {
        this.parents = new int[count];
        this.pairs = new long[count];
    }

    int count() {
        return parents.length;
    }

    /** Adds an edge of the search tree. Until edges are added, the child keeps a {@link #note} for the search. */
    void addChild(int parent, int child, int note) {
        parents[child] = parent;
        pairs[child] = note;
    }

    int parent(int vertex) {
        return parents[vertex];
    }

    int note(int vertex) {
        return second(vertex);
    }

    /** Goes over all edges twice: to count those to each vertex, and to sort them. */
    void addEdges(Consumer<EdgeVisitor> edges) {
        Arrays.setAll(pairs, vertex -> pair(0, parents[vertex]));
        edges.accept((from, to) -> pairs[to] = pair(first(to) + ((to - from) >>> 31), Math.min(second(to), from)));
        int end = 0;
        for (int vertex = 0; vertex < pairs.length; vertex++) {
            end += first(vertex);
            pairs[vertex] = pair(end, second(vertex));
        }
        sources = new int[end];
        edges.accept((from, to) -> {
            if (from > to) {
                pairs[to] = pair(first(to) - 1, second(to));
                sources[first(to)] = from;
            }
        });
    }

    /**
     * The immediate dominator of each vertex but 0.
     *
     * @param semidominators room to keep, by vertex, the least vertex that reaches it through greater ones alone
     */
    int[] solve(Ints semidominators) {
        for (int vertex = parents.length - 1, source = sources.length; vertex > 0; vertex--) {
            int least = second(vertex);
            while (source > first(vertex)) {
                if (source % FETCHED_AT_ONCE == 0) {
                    fetch(source - FETCHED_AT_ONCE, source);
                }
                least = Math.min(least, leastAbove(sources[--source], vertex));
            }
            semidominators.set(vertex, least);
            pairs[vertex] = pair(parents[vertex], least);
            if (vertex % WINDOW == 0) {
                flatten(vertex);
            }
        }
        pairs[0] = pair(0, 0);
        for (int vertex = 1; vertex < parents.length; vertex++) {
            int bound = semidominators.get(vertex);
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

    /** Brings the starts of the next climbs into the cache together. The sum keeps the compiler from dropping the reads. */
    private void fetch(int from, int to) {
        for (int source = from; source < to; source++) {
            fetched += pairs[sources[source]];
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
