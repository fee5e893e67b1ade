package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.dominators.Graph;
import dev.gclens.analyzer.result.ObjectGraph;
import java.io.IOException;

/** Shows the graph of kept objects to a writer. */
record GraphView(KeptGraph graph, ObjectTypes types) implements ObjectGraph {
    @Override
    public int nodeCount() {
        return graph.nodeCount();
    }

    @Override
    public Node node(int node) {
        if (node < graph.firstCell()) {
            return new Node(node == Graph.ROOT ? "" : graph.source(node).name(), 0, 0);
        }
        int cell = graph.cell(node);
        long bytes = graph.bytes(cell);
        return new Node(bytes == 0 ? "the collector's own cell" : types.describe(cell), address(cell), bytes);
    }

    @Override
    public void forEachEdge(int node, EdgeVisitor visitor) throws IOException {
        boolean isCell = node >= graph.firstCell();
        long base = isCell ? address(graph.cell(node)) : 0;
        long count = 0;
        graph.open(node);
        for (int target = graph.next(); target != Graph.END; target = graph.next()) {
            visitor.visit(isCell ? (graph.slot() - base) / graph.heap().memory().wordSize() : count++, target);
        }
    }

    private long address(int cell) {
        return graph.heap().address(cell);
    }
}
