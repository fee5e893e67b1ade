package dev.gclens.analyzer.dominators;

import dev.gclens.analyzer.lists.Ints;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Reads a graph's edges on all cores, a slice of nodes each, and hands them over in order on one thread. */
final class Edges {
    private static final int SLICE = 4096;
    private static final int SLICES_PER_ROUND = 32;

    /** Hears of the nodes that were asked for. A node's targets are those from {@code from} up to {@code to}. */
    @FunctionalInterface
    interface Visitor {
        void visit(int node, Ints targets, int from, int to);

        /** Hears of a few thousand targets before their nodes are visited. */
        default void expect(Ints targets) {}
    }

    private final Graph graph;
    private final Ints targets = new Ints();
    private final int[] ends = new int[SLICE];

    private Edges(Graph graph) {
        this.graph = graph;
    }

    /** Leaves out the edges to the root, to the node itself and to the previous edge's target, which decide no dominator. */
    static void read(Graph graph, IntPredicate wanted, Visitor visitor) {
        int slices = Math.ceilDiv(graph.nodeCount(), SLICE);
        List<Edges> readers = IntStream.range(0, Math.min(slices, SLICES_PER_ROUND))
                .mapToObj(_ -> new Edges(graph.withOwnCursor()))
                .toList();
        for (int slice = 0; slice < slices; slice += readers.size()) {
            int first = slice;
            int count = Math.min(readers.size(), slices - slice);
            IntStream.range(0, count).parallel().forEach(i -> readers.get(i).fill((first + i) * SLICE, wanted));
            for (int i = 0; i < count; i++) {
                readers.get(i).replay((first + i) * SLICE, wanted, visitor);
            }
        }
    }

    private void fill(int first, IntPredicate wanted) {
        targets.clear();
        for (int i = 0; i < Math.min(SLICE, graph.nodeCount() - first); i++) {
            if (wanted.test(first + i)) {
                graph.open(first + i);
                int last = Graph.ROOT;
                for (int target = graph.next(); target != Graph.END; target = graph.next()) {
                    if (target != first + i && target != Graph.ROOT && target != last) {
                        targets.add(target);
                        last = target;
                    }
                }
            }
            ends[i] = targets.size();
        }
    }

    private void replay(int first, IntPredicate wanted, Visitor visitor) {
        visitor.expect(targets);
        for (int i = 0; i < Math.min(SLICE, graph.nodeCount() - first); i++) {
            if (wanted.test(first + i)) {
                visitor.visit(first + i, targets, i == 0 ? 0 : ends[i - 1], ends[i]);
            }
        }
    }
}
