package dev.gclens.analyzer.dominators;

import dev.gclens.analyzer.lists.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;

/**
 * Finds each node's immediate dominator: the last node that every path to it passes through.
 *
 * <p>Most objects have one referrer, which is then their dominator. Only the shared nodes need a search, and it has to
 * number only the <em>junctions</em>: the shared nodes, their referrers, and the nodes at which the ways to those part.
 * A heap that is nearly a tree thus takes 4 bytes a node, however deep its few shared nodes lie. Where nearly all are
 * shared, they are mostly in a {@link Tangle}, and need no search either.
 */
public final class Dominators {
    private static final int NONE = -1;
    private static final int TRIED_PART = 8;
    private static final int WIDE_LEVEL = 4096;

    private final Graph graph;
    private final int[] parents;
    private final BitSet shared;
    private final BitSet junctions;

    /** Reads that decide no branch wait for memory together. This sum keeps the compiler from dropping them. */
    @SuppressWarnings("UnusedVariable")
    private int fetched;

    private Dominators(Graph graph) {
        this.graph = graph;
        this.parents = new int[graph.nodeCount()];
        this.shared = new BitSet(parents.length);
        this.junctions = new BitSet(parents.length);
    }

    /**
     * The dominator tree, except that a node which only the root dominates is not left without an explanation.
     *
     * @param shared the nodes with several referrers
     * @param joint the nodes that several of the root's edges lead to, and that only the root dominates. In the tree,
     *     each hangs from the target of the last such edge.
     * @param sharers by target of the root's edges: the others with which it has joint nodes in common
     */
    public record Result(Tree tree, BitSet shared, BitSet joint, Map<Integer, SortedSet<Integer>> sharers) {

        /** For a tree in which nothing is shared. */
        public Result(Tree tree) {
            this(tree, new BitSet(), new BitSet(), Map.of());
        }
    }

    public static Result of(Graph graph) {
        return of(graph, WIDE_LEVEL);
    }

    static Result of(Graph graph, int wideLevel) {
        Dominators dominators = new Dominators(graph);
        Optional<Tangle> tangle = dominators.findReferrersOrTangle(wideLevel);
        BitSet joint = new BitSet();
        Map<Integer, SortedSet<Integer>> sharers = Map.of();
        if (!dominators.shared.isEmpty()) {
            BitSet ways = dominators.joinWays();
            JunctionSearch search = new JunctionSearch(dominators.parents, dominators.junctions, dominators.shared);
            joint = search.run(tangle.map(found -> found.untangled(ways)).orElse(graph));
            sharers = search.sharers();
        }
        tangle.ifPresent(found -> dominators.shared.or(found.settled()));
        return new Result(new Tree(dominators.parents), dominators.shared, joint, sharers);
    }

    /** The first nodes' edges show whether so many are shared that it pays to look for a tangle. */
    private Optional<Tangle> findReferrersOrTangle(int wideLevel) {
        int tried = parents.length / TRIED_PART;
        Arrays.fill(parents, NONE);
        findReferrers(0, tried);
        if (shared.cardinality() <= tried / TRIED_PART) {
            findReferrers(tried, parents.length);
            return Optional.empty();
        }
        shared.clear();
        junctions.clear();
        Optional<Tangle> tangle = Tangle.in(graph, parents, wideLevel);
        if (tangle.isPresent()) {
            tangle.get().forEachFurtherEdge(this::addReferrer);
        } else {
            Arrays.fill(parents, NONE);
            findReferrers(0, parents.length);
        }
        return tangle;
    }

    private void findReferrers(int first, int end) {
        BitSet nodes = new BitSet(end);
        nodes.set(first, end);
        Edges.read(graph, nodes, new Edges.Visitor() {
            @Override
            public void expect(Ints targets) {
                for (int i = 0; i < targets.size(); i++) {
                    fetched += parents[targets.get(i)];
                }
            }

            @Override
            public void visit(int node, Ints targets, int from, int to) {
                for (int i = from; i < to; i++) {
                    addReferrer(node, targets.get(i));
                }
            }
        });
    }

    private void addReferrer(int referrer, int target) {
        if (shared.get(target)) {
            junctions.set(referrer);
        } else if (parents[target] == NONE) {
            parents[target] = referrer;
        } else if (parents[target] != referrer) {
            shared.set(target);
            junctions.set(referrer);
            junctions.set(parents[target]);
        }
    }

    /** Climbs from each junction to the next. Where two such ways meet, it adds a junction. Gives all the nodes on the ways. */
    private BitSet joinWays() {
        shared.set(Graph.ROOT);
        junctions.or(shared);
        BitSet ways = (BitSet) junctions.clone();
        BitSet starts = (BitSet) junctions.clone();
        starts.andNot(shared);
        for (int start = starts.nextSetBit(0); start >= 0; start = starts.nextSetBit(start + 1)) {
            int node = parents[start];
            for (; !ways.get(node); node = parents[node]) {
                ways.set(node);
            }
            junctions.set(node);
        }
        return ways;
    }
}
