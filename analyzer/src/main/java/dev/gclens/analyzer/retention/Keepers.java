package dev.gclens.analyzer.retention;

import dev.gclens.model.heap.Heap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** What keeps each object: the root and the fields at which its best path begins. */
public final class Keepers {
    private final KeptGraph graph;
    private final IntUnaryOperator groupOfNode;
    private final List<String> names;

    /** Kept objects that are hard to tell apart. */
    public record Stratum(String keeper, long cellSize, boolean isPointerFree) {}

    Keepers(KeptGraph graph, List<Group> groups, IntUnaryOperator groupOfNode) {
        this.graph = graph;
        this.groupOfNode = groupOfNode;
        this.names = groups.stream()
                .map(group -> String.join("", BestPaths.container(group)))
                .toList();
    }

    /** Empty unless an object that is kept lies at the address. */
    public Optional<Stratum> at(long address) {
        int cell = graph.heap().cellStartingAt(address);
        int node = cell < 0 ? -1 : graph.node(cell);
        return node < 0 || graph.bytes(cell) == 0 ? Optional.empty() : Optional.of(of(node, cell));
    }

    public Map<Stratum, Long> bytes() {
        Map<Stratum, Long> bytes = new HashMap<>();
        // Neighbours in a block mostly have one keeper, and are summed first.
        long run = 0;
        for (int node = graph.firstCell(); node < graph.nodeCount(); node++) {
            int cell = graph.cell(node);
            run += graph.bytes(cell);
            boolean goesOn = node + 1 < graph.nodeCount()
                    && graph.cell(node + 1) / Heap.GROUP_SIZE == cell / Heap.GROUP_SIZE
                    && groupOfNode.applyAsInt(node + 1) == groupOfNode.applyAsInt(node);
            if (!goesOn && run > 0) {
                bytes.merge(of(node, cell), run, Long::sum);
                run = 0;
            }
        }
        return bytes;
    }

    private Stratum of(int node, int cell) {
        return new Stratum(
                names.get(groupOfNode.applyAsInt(node)),
                graph.heap().size(cell),
                graph.heap().scanLength(cell) == 0);
    }
}
