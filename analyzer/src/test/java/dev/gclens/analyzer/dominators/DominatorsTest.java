package dev.gclens.analyzer.dominators;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DominatorsTest {
    private static final int HUGE = 1_000_000;

    /** From nearly a tree, where the search passes through most nodes, to one in which nearly all are shared. */
    @ParameterizedTest
    @ValueSource(doubles = {0, 0.05, 0.2, 1, 3, 6})
    void agreesWithRemovingEachNodeInTurn(double extraEdgesPerNode) {
        for (int seed = 0; seed < 400; seed++) {
            int[][] edges = randomGraph(new SplittableRandom(seed), extraEdgesPerNode, seed % 2);
            BitSet[] lost = new BitSet[edges.length];
            Arrays.setAll(lost, node -> unreached(edges, 0, node));
            Dominators.Result result = Dominators.of(new ListedGraph(edges.length, node -> edges[node]), 2 + seed % 12);
            int[] expected = new int[edges.length];
            Arrays.setAll(expected, node -> nearestDominator(lost, node));
            int[] found = new int[edges.length];
            BitSet visited = BitSet.valueOf(new long[] {1});

            result.tree().descend((node, parent) -> {
                assertThat(visited.get(parent) && !visited.get(node)).isTrue();
                visited.set(node);
                found[node] = result.joint().get(node) ? 0 : parent;
            });

            assertThat(visited.cardinality()).isEqualTo(edges.length);
            assertThat(found).as("seed %d", seed).isEqualTo(expected);
            result.joint().stream()
                    .forEach(node -> assertThat(unreached(edges, result.tree().parent(node), 0)
                                    .get(node))
                            .isFalse());
            int[] retained = new int[edges.length];
            Arrays.fill(retained, 1);
            new Tree(found).accumulate(retained);
            assertThat(retained)
                    .isEqualTo(Arrays.stream(lost).mapToInt(BitSet::cardinality).toArray());
        }
    }

    /** Large enough for the search to work in several windows. Removing every node would take too long. */
    @Test
    void agreesOnALargeGraphWithRemovingSomeNodes() {
        SplittableRandom random = new SplittableRandom(1);
        int[][] edges = new int[60_000][];
        Arrays.setAll(edges, node -> new int[] {
            (node + 1) % edges.length,
            Math.clamp(node + random.nextInt(-30_000, 4), 0, edges.length - 1),
            Math.min(node + random.nextInt(3), edges.length - 1)
        });
        Dominators.Result result = Dominators.of(new ListedGraph(edges.length, node -> edges[node]));
        int[] retained = new int[edges.length];
        Arrays.fill(retained, 1);
        result.tree().accumulate(retained);

        random.ints(60, 100, edges.length)
                .forEach(node -> assertThat(retained[node])
                        .isEqualTo(unreached(edges, 0, node).cardinality()));
    }

    @Test
    void aTangleHasTheDominatorsThatTheSearchAloneFinds() {
        SplittableRandom random = new SplittableRandom(2);
        int[][] edges = new int[100_000][];
        Arrays.setAll(
                edges,
                node -> node == 0
                        ? new int[] {1}
                        : new int[] {
                            1 + node % (edges.length - 1),
                            random.nextInt(1, edges.length),
                            random.nextInt(1, edges.length)
                        });
        Graph graph = new ListedGraph(edges.length, node -> edges[node]);

        Dominators.Result quick = Dominators.of(graph);
        Dominators.Result searched = Dominators.of(graph, edges.length);

        assertThat(Tangle.in(graph, new int[edges.length], 4096)
                        .orElseThrow()
                        .settled()
                        .cardinality())
                .isGreaterThan(80_000);
        assertThat(IntStream.range(1, edges.length)
                        .filter(node ->
                                quick.tree().parent(node) != searched.tree().parent(node)))
                .isEmpty();
        assertThat(IntStream.range(1, edges.length)
                        .filter(node ->
                                quick.shared().get(node) != searched.shared().get(node)))
                .isEmpty();
    }

    @Test
    void aSecondWayIntoATangleTakesItFromItsHub() {
        SplittableRandom random = new SplittableRandom(3);
        int hub = 40;
        int[][] edges = new int[30_000][];
        // Beside the hub, a chain leads in, and arrives only after the hub has been chosen.
        Arrays.setAll(
                edges,
                node -> node < hub
                        ? new int[] {node == hub - 1 ? 20_000 : node + 1}
                        : new int[] {
                            Math.min(node + 1, edges.length - 1),
                            random.nextInt(hub + 1, edges.length),
                            random.nextInt(hub + 1, edges.length)
                        });
        edges[1] = new int[] {2, hub};

        Tree tree = Dominators.of(new ListedGraph(edges.length, node -> edges[node]), 1000)
                .tree();

        assertThat(tree.parent(20_000)).isEqualTo(1);
    }

    @Test
    void aDoublyLinkedListOverflowsNoStack() {
        Tree tree = Dominators.of(new ListedGraph(HUGE, node ->
                        new int[] {Math.max(0, node - 1), Math.min(HUGE - 1, node + 1)}))
                .tree();

        assertThat(IntStream.range(1, HUGE).filter(node -> tree.parent(node) != node - 1))
                .isEmpty();
    }

    /** Plain Semi-NCA climbs the whole list for each of the shared nodes, and would not finish. */
    @Test
    void manyNodesThatBothEndsOfALongListShareAreNoWorstCase() {
        int[] shared = IntStream.range(HUGE, 2 * HUGE).toArray();
        int[] ofFirst = IntStream.concat(Arrays.stream(shared), IntStream.of(2)).toArray();
        IntFunction<int[]> edges = node -> {
            if (node >= HUGE - 1) {
                return node == HUGE - 1 ? shared : new int[0];
            }
            return node == 1 ? ofFirst : new int[] {Math.max(0, node - 1), node + 1};
        };

        Tree tree = Dominators.of(new ListedGraph(2 * HUGE, edges)).tree();

        assertThat(Arrays.stream(shared).map(tree::parent).distinct()).containsExactly(1);
    }

    private static int nearestDominator(BitSet[] lost, int node) {
        return IntStream.range(0, lost.length)
                .filter(other -> other != node && lost[other].get(node))
                .boxed()
                .min(Comparator.comparingInt(other -> lost[other].cardinality()))
                .orElse(0);
    }

    private static BitSet unreached(int[][] edges, int start, int removed) {
        BitSet unreached = new BitSet();
        unreached.set(0, edges.length);
        Deque<Integer> queue = new ArrayDeque<>(List.of(start));
        while (!queue.isEmpty()) {
            int node = queue.remove();
            if (node != removed && unreached.get(node)) {
                unreached.clear(node);
                Arrays.stream(edges[node]).forEach(queue::add);
            }
        }
        return unreached;
    }

    /** A tree, deep or bushy and numbered in no order, with some edges doubled and others added. With an {@code entrance} of 1, the root has one edge. */
    private static int[][] randomGraph(SplittableRandom random, double extraEdgesPerNode, int entrance) {
        int count = 1 + random.nextInt(80);
        List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
        Collections.shuffle(order.subList(1, count), random);
        List<List<Integer>> edges =
                Stream.<List<Integer>>generate(ArrayList::new).limit(count).toList();
        int reach = 1 + random.nextInt(1 + random.nextInt(count));
        for (int i = 1; i < count; i++) {
            edges.get(order.get(i - 1 - random.nextInt(Math.clamp(i - entrance, 1, reach))))
                    .addAll(Collections.nCopies(random.nextInt(8) == 0 ? 2 : 1, order.get(i)));
        }
        for (int i = 0; i < extraEdgesPerNode * count; i++) {
            edges.get(order.get(random.nextInt(Math.min(entrance, count - 1), count)))
                    .add(random.nextInt(count));
        }
        edges.forEach(targets -> Collections.shuffle(targets, random));
        return edges.stream()
                .map(targets -> targets.stream().mapToInt(target -> target).toArray())
                .toArray(int[][]::new);
    }

    private static final class ListedGraph implements Graph {
        private final int count;
        private final IntFunction<int[]> edges;
        private int[] targets;
        private int position;

        ListedGraph(int count, IntFunction<int[]> edges) {
            this.count = count;
            this.edges = edges;
        }

        @Override
        public int nodeCount() {
            return count;
        }

        @Override
        public void open(int node) {
            targets = edges.apply(node);
            position = 0;
        }

        @Override
        public int next() {
            return position < targets.length ? targets[position++] : END;
        }

        @Override
        public Graph withOwnCursor() {
            return new ListedGraph(count, edges);
        }
    }
}
