package dev.gclens.analyzer.dominators;

import dev.gclens.analyzer.lists.Ints;
import java.util.BitSet;

/** Numbers the junctions depth first, passing through the nodes between them, and gives each its dominator. */
final class JunctionSearch {
    private final Graph graph;
    private final BitSet junctions;
    private final BitSet ways;
    private final BitSet numbered;
    private final SemiNca numbers;

    /** Edges from a number to a node that has one already. */
    private final EdgeBatch others;

    /** By node: its only referrer or, once it is numbered, its number. In the end, its dominator. */
    private final int[] entries;

    /** By number: the node. */
    private final int[] nodes;

    /** The targets of the edges that are still to be followed. Above those of each open junction lie its children's. */
    private final Ints pending = new Ints();

    /** Pairs of a junction and its only referrer, where that is no junction and so has no number. */
    private final Ints settled = new Ints();

    /** Pairs of a target of the root's edges and the first number that was given from there on. */
    private final Ints branches = new Ints();

    JunctionSearch(Graph graph, int[] entries, BitSet junctions, BitSet ways) {
        this.graph = graph;
        this.entries = entries;
        this.junctions = junctions;
        this.ways = ways;
        this.numbered = new BitSet(entries.length);
        this.nodes = new int[junctions.cardinality()];
        this.numbers = new SemiNca(nodes.length);
        this.others = new EdgeBatch(entries, (from, node) -> numbers.addEdge(from, entries[node]));
    }

    /** Returns the {@linkplain Dominators.Result joint} nodes. */
    BitSet run() {
        search();
        others.flush();
        int[] dominators = numbers.solve();
        BitSet joint = new BitSet();
        for (int number = 1, branch = 0; number < nodes.length; number++) {
            while (branch + 2 < branches.size() && branches.get(branch + 3) <= number) {
                branch += 2;
            }
            int node = nodes[number];
            entries[node] = nodes[dominators[number]];
            if (dominators[number] == 0 && node != branches.get(branch)) {
                entries[node] = branches.get(branch);
                joint.set(node);
            }
        }
        for (int i = 0; i < settled.size(); i += 2) {
            entries[settled.get(i)] = settled.get(i + 1);
            joint.clear(settled.get(i));
        }
        return joint;
    }

    private void search() {
        int current = 0;
        int count = 1;
        entries[Graph.ROOT] = 0;
        numbered.set(Graph.ROOT);
        expand(Graph.ROOT, current);
        for (int rootEdges = pending.size(); pending.size() > 0; ) {
            while (pending.size() == numbers.note(current)) {
                current = numbers.parent(current);
            }
            int node = pending.removeLast();
            if (pending.size() < rootEdges) {
                rootEdges = pending.size();
                branches.add(node);
                branches.add(count);
            }
            if (numbered.get(node)) {
                others.add(current, node);
            } else if (junctions.get(node)) {
                numbers.addChild(current, count, pending.size());
                current = count++;
                nodes[current] = node;
                entries[node] = current;
                numbered.set(node);
                expand(node, current);
            } else if (ways.get(node)) {
                ways.clear(node);
                expand(node, current);
            }
        }
    }

    /** Reads a node's edges as those of the junction {@code from}, which is the node or the nearest one above it. */
    private void expand(int node, int from) {
        boolean between = !junctions.get(node);
        graph.open(node);
        for (int target = graph.next(); target != Graph.END; target = graph.next()) {
            if (numbered.get(target)) {
                others.add(from, target);
            } else if (ways.get(target)) {
                pending.add(target);
                if (between && junctions.get(target)) {
                    settled.add(target);
                    settled.add(node);
                }
            }
        }
    }
}
