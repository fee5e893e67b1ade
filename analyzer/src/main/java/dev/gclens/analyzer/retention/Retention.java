package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.dominators.Dominators;
import dev.gclens.analyzer.marking.Doubts;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.ObjectGraph;
import dev.gclens.analyzer.result.Profile;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.BlindSpot;
import dev.gclens.model.heap.CellSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answers about where one snapshot's kept memory is. Each takes a few passes over the heap. */
public final class Retention {
    private final Subject subject;
    private final Reachability reachability;
    private final Doubts doubts;
    private final ObjectTypes types;
    private @Nullable Dominated dominated;
    private @Nullable List<Retainer> retainers;
    private @Nullable RetainedSizes sizes;

    private record Dominated(KeptGraph graph, Dominators.Result dominators) {}

    public Retention(Subject subject, Reachability reachability, Doubts doubts, ObjectTypes types) {
        this.subject = subject;
        this.reachability = reachability;
        this.doubts = doubts;
        this.types = types;
    }

    /** The top of the dominator tree. */
    public List<Retainer> retainers() {
        if (retainers == null) {
            Grouping grouping =
                    Grouping.of(subject, reachability.finalizing(), dominated().graph, dominated().dominators, types);
            retainers = Retainers.of(grouping.groups().getFirst(), subject.heap());
        }
        return retainers;
    }

    public RetainedSizes sizes() {
        if (sizes == null) {
            sizes = new RetainedSizes(dominated().graph, dominated().dominators.tree());
        }
        return sizes;
    }

    /** Some cells that are kept without a given one, as far as an earlier question has shown that. */
    public CellSet keptWithout(int cell) {
        return sizes == null
                ? subject.heap().noCells()
                : reachability
                        .prediction()
                        .kept()
                        .copy()
                        .removeAll(sizes.withRetained(cell, subject.collector().references()));
    }

    /** As {@link OnlyReferrers#above}, as far as an earlier question has shown that. */
    public int above(int cell, int steps) {
        if (dominated == null) {
            return -1;
        }
        int firstCell = dominated.graph.firstCell();
        int node = dominated.graph.node(cell);
        for (int left = steps; left > 0 && node >= firstCell; left--) {
            node = dominated.dominators.shared().get(node)
                    ? -1
                    : dominated.dominators.tree().parent(node);
        }
        return node < firstCell ? -1 : dominated.graph.cell(node);
    }

    /** The kept cells with several referrers. */
    public CellSet shared() {
        return dominated().graph.cells(dominated().dominators.shared());
    }

    public Profile profile(List<Analysis.Owner> owners) {

        List<Limit> limits = reachability.prediction().blindSpots().stream()
                .filter(BlindSpot::hidesErrors)
                .map(spot -> new Limit(spot.text(), true))
                .toList();
        return new Profile(
                subject.image().program(),
                BestPaths.of(byBestPaths(whole()).groups()),
                types.reachable(),
                owners,
                limits);
    }

    public ObjectGraph graph() {
        return new GraphView(whole(), types);
    }

    public Keepers keepers() {
        KeptGraph graph = whole();
        Grouping grouping = byBestPaths(graph);
        return new Keepers(graph, grouping.groups(), grouping::groupOf);
    }

    private Grouping byBestPaths(KeptGraph graph) {
        return Grouping.of(
                subject, reachability.finalizing(), graph, new Dominators.Result(BestPaths.tree(graph)), types);
    }

    private KeptGraph whole() {
        return KeptGraph.whole(subject, reachability, doubts);
    }

    private Dominated dominated() {
        if (dominated == null) {
            KeptGraph graph = KeptGraph.creditingGlobals(subject, reachability, doubts);
            dominated = new Dominated(graph, Dominators.of(graph));
        }
        return dominated;
    }
}
