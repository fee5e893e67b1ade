package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.dominators.Graph;
import dev.gclens.analyzer.dominators.Tree;
import dev.gclens.analyzer.lists.Ints;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.mark.References;
import java.util.BitSet;
import java.util.Optional;
import java.util.stream.IntStream;

/** What each kept object retains, and what retains it: the whole dominator tree, in 8 bytes an object. */
public final class RetainedSizes {
    private static final int MUCH = 8;

    private final KeptGraph graph;
    private final Tree tree;
    private final int shift;
    private final int[] weights;

    RetainedSizes(KeptGraph graph, Tree tree) {
        this.graph = graph;
        this.tree = tree;
        this.shift = shiftFor(graph);
        this.weights = weights(graph, tree);
    }

    /** By node: what it retains, in units that keep the sum within an int. They are exact up to 16 GiB. */
    static int[] weights(KeptGraph graph, Tree tree) {
        int shift = shiftFor(graph);
        int[] weights = new int[graph.nodeCount()];
        for (int node = graph.firstCell(); node < weights.length; node++) {
            weights[node] = (int) ((graph.bytes(graph.cell(node)) + (1L << shift) - 1) >>> shift);
        }
        tree.accumulate(weights);
        return weights;
    }

    private static int shiftFor(KeptGraph graph) {
        return Long.SIZE - Long.numberOfLeadingZeros(graph.heapBytes() >>> 30);
    }

    /** 0 for a cell that is not kept. */
    public long bytes(int cell) {
        return (long) weight(cell) << shift;
    }

    /** Orders cells as {@link #bytes} does. */
    public int weight(int cell) {
        int node = graph.node(cell);
        return node < 0 ? 0 : weights[node];
    }

    /** The greatest {@link #weight} in a cell's group. */
    public int mostInGroupOf(int cell) {
        int group = cell / Heap.GROUP_SIZE;
        int most = 0;
        for (int node = graph.firstNodeFrom(group), end = graph.firstNodeFrom(group + 1); node < end; node++) {
            most = Math.max(most, weights[node]);
        }
        return most;
    }

    /** The nearest object through which all paths to a cell pass, or -1 if there is none. */
    public int retainer(int cell) {
        int parent = parent(cell);
        return parent < graph.firstCell() ? -1 : graph.cell(parent);
    }

    /** The variable or other root that a cell hangs from directly, if it does. */
    public Optional<String> root(int cell) {
        int parent = parent(cell);
        return parent == Graph.ROOT || parent >= graph.firstCell()
                ? Optional.empty()
                : Optional.of(graph.source(parent).name());
    }

    /** A cell and what it retains, at a cost that grows with those alone until they are much of the heap. */
    CellSet withRetained(int top, References references) {
        CellSet cells = graph.heap().noCells();
        cells.add(top);
        if (weight(top) > weights[Graph.ROOT] / MUCH) {
            return below(cells, false);
        }
        Ints waiting = new Ints();
        waiting.add(top);
        // Every way to a cell passes through its retainer, so that is met first.
        while (waiting.size() > 0) {
            for (references.open(waiting.removeLast()); references.advance(); ) {
                int retainer = retainer(references.target());
                if (retainer >= 0 && cells.contains(retainer) && cells.add(references.target())) {
                    waiting.add(references.target());
                }
            }
        }
        return cells;
    }

    /** What hangs from the root or the variable with this name. Empty if there is no such root. */
    public Optional<CellSet> belowRoot(String name, boolean directly) {
        BitSet sources = new BitSet();
        IntStream.range(1, graph.firstCell())
                .filter(node -> graph.source(node).belongsTo(name))
                .forEach(sources::set);
        return sources.isEmpty() ? Optional.empty() : Optional.of(below(sources, directly));
    }

    /** What hangs from these cells, and unless {@code directly}, they themselves. */
    public CellSet below(CellSet cells, boolean directly) {
        BitSet nodes = new BitSet();
        cells.forEach(cell -> nodes.set(Math.max(Graph.ROOT, graph.node(cell))));
        nodes.clear(Graph.ROOT);
        return below(nodes, directly);
    }

    private CellSet below(BitSet nodes, boolean directly) {
        if (!directly) {
            return graph.cells(tree.below(nodes));
        }
        BitSet children = new BitSet();
        IntStream.range(graph.firstCell(), weights.length)
                .filter(node -> nodes.get(tree.parent(node)))
                .forEach(children::set);
        return graph.cells(children);
    }

    private int parent(int cell) {
        int node = graph.node(cell);
        return node < 0 ? Graph.ROOT : tree.parent(node);
    }
}
