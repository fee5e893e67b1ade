package dev.gclens.analyzer.dominators;

import dev.gclens.analyzer.lists.Ints;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;

/**
 * Gives each shared node its dominator, by a search of the junctions alone. Their edges are stored first: read from
 * the snapshot in the search's order, each node would cost a dozen cache misses.
 */
final class JunctionSearch {
    private final BitSet junctions;
    private final BitSet shared;

    /**
     * By node: its only referrer, and in the end its dominator. In between, a junction has here the position of its
     * last edge, and then its number.
     */
    private final int[] entries;

    /** The targets of each junction in turn, the first of them complemented. They are nodes, and later numbers. */
    private final Ints edges = new Ints();

    /** Pairs of a junction that is not shared, and its only referrer. */
    private final Ints settled = new Ints();

    /** By number: the junctions that the search came to straight from the root. */
    private final NavigableMap<Integer, Integer> branches = new TreeMap<>();

    /** Pairs of numbers at which two branches begin, of which the later has an edge into the earlier. */
    private final Set<Long> crossings = new HashSet<>();

    JunctionSearch(int[] entries, BitSet junctions, BitSet shared) {
        this.entries = entries;
        this.junctions = junctions;
        this.shared = shared;
    }

    /** Returns the {@linkplain Dominators.Result joint} nodes. */
    BitSet run(Graph graph) {
        storeEdges(graph, bridgeWays());
        SemiNca numbers = new SemiNca(junctions.cardinality());
        search(numbers);
        edges.replaceAll(edge -> entries[targetOf(edge)] ^ edge >> 31);
        if (branches.size() > 1) {
            findCrossings();
        }
        numbers.addEdges(this::forEachEdge);
        // The edges are no longer needed, and are at least as many as the junctions, so their room serves twice more.
        return assign(numbers.solve(edges), edges);
    }

    /** After {@link #run}. */
    Map<Integer, SortedSet<Integer>> sharers() {
        Map<Integer, SortedSet<Integer>> sharers = new HashMap<>();
        for (long crossing : crossings) {
            int one = Objects.requireNonNull(branches.get((int) (crossing >> 32)));
            int other = Objects.requireNonNull(branches.get((int) crossing));
            sharers.computeIfAbsent(one, _ -> new TreeSet<>()).add(other);
            sharers.computeIfAbsent(other, _ -> new TreeSet<>()).add(one);
        }
        return sharers;
    }

    private void findCrossings() {
        int[] starts = branches.keySet().stream().mapToInt(Integer::intValue).toArray();
        IntUnaryOperator branchOf = number -> {
            int found = Arrays.binarySearch(starts, number);
            return starts[found < 0 ? -found - 2 : found];
        };
        forEachEdge((from, to) -> {
            if (to < from && to < branchOf.applyAsInt(from)) {
                crossings.add((long) branchOf.applyAsInt(from) << 32 | branchOf.applyAsInt(to));
            }
        });
    }

    /** Returns the first node of each way between two junctions. Its entry is then the complement of the way's end. */
    private BitSet bridgeWays() {
        BitSet bridges = new BitSet();
        for (int end = junctions.nextSetBit(0); end >= 0; end = junctions.nextSetBit(end + 1)) {
            if (!shared.get(end)) {
                settled.add(end);
                settled.add(entries[end]);
                int first = firstOfWay(end);
                if (first != end) {
                    bridges.set(first);
                    entries[first] = ~end;
                }
            }
        }
        return bridges;
    }

    private int firstOfWay(int end) {
        int first = end;
        while (!shared.get(first) && !junctions.get(entries[first])) {
            first = entries[first];
        }
        return first;
    }

    private void storeEdges(Graph graph, BitSet bridges) {
        Edges.read(graph, junctions, (node, targets, from, to) -> {
            int first = edges.size();
            for (int i = from; i < to; i++) {
                int target = targets.get(i);
                if (junctions.get(target)) {
                    edges.add(target);
                } else if (bridges.get(target) && entries[target] < 0) {
                    edges.add(~entries[target]);
                    entries[target] = node;
                }
            }
            if (edges.size() == first) {
                edges.add(node);
            }
            edges.set(first, ~edges.get(first));
            entries[node] = edges.size() - 1;
        });
    }

    /** Numbers the junctions depth first, taking edges from last to first. */
    private void search(SemiNca numbers) {
        BitSet numbered = new BitSet(entries.length);
        numbered.set(Graph.ROOT);
        // The position of the current junction's next edge, or -1. Each child notes its parent's.
        int next = entries[Graph.ROOT];
        entries[Graph.ROOT] = 0;
        for (int current = 0, count = 1; count < numbers.count(); ) {
            for (; next < 0; current = numbers.parent(current)) {
                next = numbers.note(current);
            }
            int edge = edges.get(next);
            next = edge < 0 ? -1 : next - 1;
            int node = targetOf(edge);
            if (!numbered.get(node)) {
                numbered.set(node);
                if (current == 0) {
                    branches.put(count, node);
                }
                numbers.addChild(current, count, next);
                current = count++;
                next = entries[node];
                entries[node] = current;
            }
        }
    }

    private void forEachEdge(SemiNca.EdgeVisitor visitor) {
        for (int i = 0, node = -1; i < edges.size(); i++) {
            int edge = edges.get(i);
            node = edge < 0 ? junctions.nextSetBit(node + 1) : node;
            visitor.visit(entries[node], targetOf(edge));
        }
    }

    private BitSet assign(int[] dominators, Ints nodes) {
        junctions.stream().forEach(node -> nodes.set(entries[node], node));
        for (int i = 0; i < settled.size(); i += 2) {
            entries[settled.get(i)] = settled.get(i + 1);
        }
        branches.replaceAll((_, junction) -> firstOfWay(junction));
        BitSet joint = new BitSet();
        for (int node = shared.nextSetBit(1); node >= 0; node = shared.nextSetBit(node + 1)) {
            int number = entries[node];
            entries[node] = nodes.get(dominators[number]);
            if (entries[node] == Graph.ROOT && !branches.containsKey(number)) {
                entries[node] =
                        Objects.requireNonNull(branches.floorEntry(number)).getValue();
                joint.set(node);
            }
        }
        return joint;
    }

    private static int targetOf(int edge) {
        return edge ^ edge >> 31;
    }
}
