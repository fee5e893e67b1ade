package dev.gclens.analyzer.dominators;

import dev.gclens.analyzer.lists.Ints;
import java.util.BitSet;
import java.util.List;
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
    private final int[] nodes = new int[SLICE];
    private final int[] ends = new int[SLICE];
    private int count;

    private Edges(Graph graph) {
        this.graph = graph;
    }

    /** Leaves out the edges to the root, to the node itself and to the previous edge's target, which decide no dominator. */
    static void read(Graph graph, BitSet wanted, Visitor visitor) {
        int slices = Math.ceilDiv(graph.nodeCount(), SLICE);
        List<Edges> readers = IntStream.range(0, Math.min(slices, SLICES_PER_ROUND))
                .mapToObj(_ -> new Edges(graph.withOwnCursor()))
                .toList();
        for (int slice = 0; slice < slices; slice += readers.size()) {
            int next = wanted.nextSetBit(slice * SLICE);
            if (next < 0) {
                break;
            }
            slice = next / SLICE;
            int first = slice;
            int count = Math.min(readers.size(), slices - slice);
            IntStream.range(0, count).parallel().forEach(i -> readers.get(i).fill((first + i) * SLICE, wanted));
            for (int i = 0; i < count; i++) {
                readers.get(i).replay(visitor);
            }
        }
    }

    private void fill(int first, BitSet wanted) {
        targets.clear();
        count = 0;
        BitSet slice = wanted.get(first, first + SLICE);
        for (int i = slice.nextSetBit(0); i >= 0; i = slice.nextSetBit(i + 1)) {
            int node = first + i;
            graph.open(node);
            int last = Graph.ROOT;
            for (int target = graph.next(); target != Graph.END; target = graph.next()) {
                if (target != node && target != Graph.ROOT && target != last) {
                    targets.add(target);
                    last = target;
                }
            }
            nodes[count] = node;
            ends[count++] = targets.size();
        }
    }

    private void replay(Visitor visitor) {
        visitor.expect(targets);
        for (int i = 0; i < count; i++) {
            visitor.visit(nodes[i], targets, i == 0 ? 0 : ends[i - 1], ends[i]);
        }
    }
}
