package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.dominators.Graph;
import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.marking.Doubts;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.Census;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Ranks;
import dev.gclens.model.mark.References;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/** What the collector keeps. The nodes are a root, then the {@link Source}s, then the cells in address order. */
final class KeptGraph implements Graph {
    private final Collector collector;
    private final Heap heap;
    private final List<Map.Entry<Source, Longs>> sources;
    private final Ranks ranks;
    private final References references;
    private final int firstCell;

    // No edge leads from a passing cell to a credited one.
    private final CellSet credited;
    private final CellSet passing;

    private boolean isPassing;
    private int opened;
    private int position;

    /** With every reference that the collector follows. */
    static KeptGraph whole(Subject subject, Reachability reachability, Doubts doubts) {
        return of(subject, reachability, doubts, subject.heap().noCells());
    }

    /** Without the references by which a local or a leftover would take the credit for what a global keeps. */
    static KeptGraph creditingGlobals(Subject subject, Reachability reachability, Doubts doubts) {
        return of(subject, reachability, doubts, reachability.global());
    }

    private static KeptGraph of(Subject subject, Reachability reachability, Doubts doubts, CellSet credited) {
        CellSet kept = reachability.prediction().kept();
        CellSet passing = kept.copy()
                .removeAll(reachability.finalizing())
                .addAll(reachability.rooted())
                .removeAll(credited);
        return new KeptGraph(
                subject.collector(),
                Sources.of(subject, reachability, doubts, credited),
                new Ranks(kept, subject.heap().groupCount()),
                credited,
                passing);
    }

    private KeptGraph(
            Collector collector,
            List<Map.Entry<Source, Longs>> sources,
            Ranks ranks,
            CellSet credited,
            CellSet passing) {
        this.credited = credited;
        this.passing = passing;
        this.collector = collector;
        this.heap = collector.heap();
        this.sources = sources;
        this.ranks = ranks;
        this.references = collector.references();
        this.firstCell = 1 + sources.size();
    }

    @Override
    public int nodeCount() {
        return firstCell + ranks.count();
    }

    @Override
    public void open(int node) {
        opened = node;
        position = 0;
        if (node >= firstCell) {
            int cell = cell(node);
            references.open(cell);
            isPassing = passing.contains(cell);
        }
    }

    @Override
    public int next() {
        if (opened < firstCell) {
            return nextOfSource();
        }
        while (references.advance()) {
            int rank = ranks.rank(references.target());
            if (rank >= 0 && !(isPassing && credited.contains(references.target()))) {
                return firstCell + rank;
            }
        }
        return END;
    }

    @Override
    public Graph withOwnCursor() {
        return new KeptGraph(collector, sources, ranks, credited, passing);
    }

    /** The address of the word that gave a cell's latest edge. */
    long slot() {
        return references.slot();
    }

    /** The sources are the nodes from 1 up to this one, the best standing first. */
    int firstCell() {
        return firstCell;
    }

    Source source(int node) {
        return sources.get(node - 1).getKey();
    }

    /** -1 for a cell that is not kept. */
    int node(int cell) {
        int rank = ranks.rank(cell);
        return rank < 0 ? -1 : firstCell + rank;
    }

    int cell(int node) {
        return ranks.cell(node - firstCell);
    }

    int firstNodeFrom(int group) {
        return firstCell + ranks.before(group);
    }

    CellSet cells(BitSet nodes) {
        return ranks.cells(nodes.get(firstCell, nodeCount()));
    }

    /** The size of a cell if it is one of the program's objects, and 0 if it is free or the collector's. */
    long bytes(int cell) {
        Census census = collector.census();
        return census.listed().contains(cell) || census.internal().contains(cell) ? 0 : heap.size(cell);
    }

    long heapBytes() {
        return collector.territory().sections().length();
    }

    Heap heap() {
        return heap;
    }

    private int nextOfSource() {
        if (opened == ROOT) {
            // The best source comes last, so that it is the one that jointly kept objects are named for.
            return position < sources.size() ? sources.size() - position++ : END;
        }
        Longs cells = sources.get(opened - 1).getValue();
        return position < cells.size() ? firstCell + ranks.rank((int) cells.get(position++)) : END;
    }
}
