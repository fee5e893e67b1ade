package dev.gclens.analyzer.dominators;

import dev.gclens.analyzer.lists.Ints;
import java.util.BitSet;
import java.util.Optional;

/**
 * The nodes of a densely linked structure that hang directly from its way in, the <em>hub</em>. One breadth-first search
 * finds nearly all of them, and so spares them the search for dominators.
 *
 * <p>Each child of the hub gives its colour to its part of the search tree. An edge between two colours makes two
 * disjoint ways to its target, which is thus <em>settled</em>. So is the target of any edge from a settled node, unless
 * that edge is the tree's. Both hold only if all ways into the coloured nodes lead through the hub.
 */
final class Tangle {
    private static final int NONE = -1;
    private static final int COLOURS = 255;

    /** The search gives up if it has found so many times a wide level's nodes, and no such level. */
    private static final int PATIENCE = 16;

    /** At each end of the first wide level, one node in so many may lie beside the hub. */
    private static final int STRAYS = 100;

    private final Graph graph;
    private final int[] parents;
    private final int wideLevel;
    private final BitSet found;
    private final BitSet settled;

    /** Pairs of nodes: the edges outside the tree that had not settled their targets when they were met. */
    private final Ints crossings = new Ints();

    /** By node, once the hub is known: 0 unless it lies below the hub. */
    private byte[] colours = {};

    private Ints level = new Ints();
    private int hub;
    private int branches;
    private boolean hasOtherWayIn;

    /** Reads that decide no branch wait for memory together. This sum keeps the compiler from dropping them. */
    @SuppressWarnings("UnusedVariable")
    private int fetched;

    private Tangle(Graph graph, int[] parents, int wideLevel) {
        this.graph = graph;
        this.parents = parents;
        this.wideLevel = wideLevel;
        this.found = new BitSet(parents.length);
        this.settled = new BitSet(parents.length);
    }

    /** Empty unless the graph has a hub other than its root. Then each node has one referrer in {@code parents}. */
    static Optional<Tangle> in(Graph graph, int[] parents, int wideLevel) {
        Tangle tangle = new Tangle(graph, parents, wideLevel);
        return tangle.findHub() && tangle.settle() ? Optional.of(tangle) : Optional.empty();
    }

    BitSet settled() {
        return settled;
    }

    /** The edges to the nodes that are not settled, other than those from their parents. */
    void forEachFurtherEdge(SemiNca.EdgeVisitor visitor) {
        for (int i = 0; i < crossings.size(); i += 2) {
            if (!settled.get(crossings.get(i + 1))) {
                visitor.visit(crossings.get(i), crossings.get(i + 1));
            }
        }
    }

    /** The graph in which the hub is the only referrer of each settled node. It has edges to the {@code wanted} ones. */
    Graph untangled(BitSet wanted) {
        BitSet children = (BitSet) settled.clone();
        children.and(wanted);
        return new Untangled(graph, children);
    }

    /** A level is in the order of the tree, so the hub is where the ways to its two ends part. */
    private boolean findHub() {
        Ints order = new Ints();
        parents[Graph.ROOT] = NONE;
        found.set(Graph.ROOT);
        level.add(Graph.ROOT);
        while (level.size() < wideLevel) {
            if (level.size() == 0 || order.size() > PATIENCE * wideLevel) {
                return false;
            }
            advance();
            level.forEach(order::add);
        }
        hub = level.get(level.size() / STRAYS);
        for (int other = level.get(level.size() - 1 - level.size() / STRAYS); other != hub; other = parents[other]) {
            hub = parents[hub];
        }
        if (hub != Graph.ROOT) {
            colours = new byte[parents.length];
            order.forEach(this::colour);
            for (int i = 0; i < crossings.size(); i += 2) {
                cross(crossings.get(i), crossings.get(i + 1));
            }
        }
        return hub != Graph.ROOT;
    }

    private boolean settle() {
        while (level.size() > 0 && !hasOtherWayIn) {
            advance();
        }
        // A further round would settle a few more, which the search for dominators finds as well.
        for (int round = 0; round < 2; round++) {
            forEachFurtherEdge(this::cross);
        }
        if (!hasOtherWayIn) {
            settled.stream().forEach(node -> parents[node] = hub);
        }
        colours = new byte[0];
        return !hasOtherWayIn;
    }

    /** A wide level is read in the order of its nodes, and on all cores. */
    private void advance() {
        Ints current = level;
        level = new Ints();
        if (current.size() < wideLevel) {
            current.forEach(node -> {
                graph.open(node);
                for (int target = graph.next(); target != Graph.END; target = graph.next()) {
                    follow(node, target);
                }
            });
            return;
        }
        BitSet nodes = new BitSet(parents.length);
        current.forEach(nodes::set);
        Edges.read(graph, nodes, new Edges.Visitor() {
            @Override
            public void expect(Ints targets) {
                for (int i = 0; i < targets.size(); i++) {
                    fetched += colours[targets.get(i)];
                }
            }

            @Override
            public void visit(int node, Ints targets, int from, int to) {
                for (int i = from; i < to; i++) {
                    follow(node, targets.get(i));
                }
            }
        });
    }

    private void follow(int node, int target) {
        if (!found.get(target)) {
            found.set(target);
            parents[target] = node;
            level.add(target);
            if (colours.length > 0) {
                colour(target);
            }
        } else if (target != node && target != Graph.ROOT && !cross(node, target) && parents[target] != node) {
            crossings.add(node);
            crossings.add(target);
        }
    }

    private void colour(int node) {
        colours[node] = parents[node] == hub ? (byte) (1 + branches++ % COLOURS) : colours[parents[node]];
    }

    /** For an edge to a node that has been found. Says whether that is settled now. Its parent is the dearest to read. */
    private boolean cross(int node, int target) {
        if (colours.length == 0 || colours[target] == 0) {
            return false;
        }
        hasOtherWayIn |= colours[node] == 0 && node != hub;
        boolean isSettled = settled.get(target)
                || (colours[node] != colours[target] && node != hub)
                || ((settled.get(node) || node == hub) && parents[target] != node);
        if (isSettled) {
            settled.set(target);
        }
        return isSettled;
    }

    private final class Untangled implements Graph {
        private final Graph whole;
        private final BitSet children;
        private int nextChild;

        Untangled(Graph whole, BitSet children) {
            this.whole = whole;
            this.children = children;
        }

        @Override
        public int nodeCount() {
            return whole.nodeCount();
        }

        @Override
        public void open(int node) {
            whole.open(node);
            nextChild = node == hub ? children.nextSetBit(0) : NONE;
        }

        @Override
        public int next() {
            int target = nextChild;
            if (target != NONE) {
                nextChild = children.nextSetBit(target + 1);
                return target;
            }
            do {
                target = whole.next();
            } while (target != END && settled.get(target));
            return target;
        }

        @Override
        public Graph withOwnCursor() {
            return new Untangled(whole.withOwnCursor(), children);
        }
    }
}
