package dev.gclens.analyzer.dominators;

import java.util.BitSet;

/**
 * A tree given by each node's parent, which can be walked in either direction with two more bits a node.
 *
 * <p>Climbing from each node in turn, up to what was climbed before, cuts the tree into chains. Each chain hangs from an
 * earlier one, so their order is all that a walk needs.
 */
public final class Tree {
    private final int[] parents;
    private final BitSet feet;
    private final BitSet tops;

    /** Hears of a node that is not the root. */
    @FunctionalInterface
    public interface Visitor {
        void visit(int node, int parent);
    }

    /** Takes over the array. The root's entry is ignored. */
    public Tree(int[] parents) {
        this.parents = parents;
        this.feet = new BitSet(parents.length);
        this.tops = new BitSet(parents.length);
        BitSet climbed = new BitSet(parents.length);
        climbed.set(Graph.ROOT);
        for (int foot = 1; foot < parents.length; foot = climbed.nextClearBit(foot)) {
            int top = foot;
            for (int node = foot; !climbed.get(node); node = parents[node]) {
                climbed.set(node);
                top = node;
            }
            feet.set(foot);
            tops.set(top);
        }
    }

    public int parent(int node) {
        return parents[node];
    }

    /** Adds to each node's weight those of all the nodes below it. */
    public void accumulate(int[] weights) {
        for (int foot = feet.length() - 1; foot > 0; foot = feet.previousSetBit(foot - 1)) {
            int node = foot;
            for (; !tops.get(node); node = parents[node]) {
                weights[parents[node]] += weights[node];
            }
            weights[parents[node]] += weights[node];
        }
    }

    /** Visits each node after its parent. Meanwhile, {@link #parent} may be wrong from a node's grandchildren down. */
    public void descend(Visitor visitor) {
        for (int foot = feet.nextSetBit(0); foot >= 0; foot = feet.nextSetBit(foot + 1)) {
            // The chain's links are turned round on the way up, and back on the way down.
            int node = foot;
            int below = Graph.END;
            while (!tops.get(node)) {
                int above = parents[node];
                parents[node] = below;
                below = node;
                node = above;
            }
            while (below != Graph.END) {
                int further = parents[below];
                parents[below] = node;
                visitor.visit(node, parents[node]);
                node = below;
                below = further;
            }
            visitor.visit(node, parents[node]);
        }
    }

    /** These nodes and all that lie below them. */
    public BitSet below(BitSet nodes) {
        BitSet below = new BitSet(parents.length);
        for (int foot = feet.nextSetBit(0); foot >= 0; foot = feet.nextSetBit(foot + 1)) {
            // The part of the chain that counts ends below this node.
            int end = foot;
            int node = foot;
            for (; !tops.get(node); node = parents[node]) {
                end = nodes.get(node) ? parents[node] : end;
            }
            end = nodes.get(node) || below.get(parents[node]) ? parents[node] : end;
            for (node = foot; node != end; node = parents[node]) {
                below.set(node);
            }
        }
        return below;
    }
}
