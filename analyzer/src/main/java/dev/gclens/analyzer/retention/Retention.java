package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.dominators.Dominators;
import dev.gclens.analyzer.marking.Stages;
import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.ObjectGraph;
import dev.gclens.analyzer.result.Profile;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.BlindSpot;
import java.util.BitSet;
import java.util.List;

/** The answers about where one snapshot's kept memory is. Each takes a few passes over the heap. */
public final class Retention {
    private final KeptGraph graph;
    private final ObjectTypes types;

    public Retention(Stages stages, ObjectTypes types) {
        this.graph = new KeptGraph(stages);
        this.types = types;
    }

    /** The top of the dominator tree. */
    public List<Retainer> retainers() {
        Dominators.Result dominators = Dominators.of(graph);
        Group root =
                Grouping.of(graph, dominators.tree(), dominators.joint(), types).getFirst();
        return Retainers.of(root, graph.stages().subject().heap());
    }

    public Profile profile(List<Analysis.Owner> owners) {
        Subject subject = graph.stages().subject();
        List<Limit> limits = graph.stages().prediction().blindSpots().stream()
                .filter(BlindSpot::hidesErrors)
                .map(spot -> new Limit(spot.text(), true))
                .toList();
        return new Profile(
                subject.image().program(),
                BestPaths.of(Grouping.of(graph, BestPaths.tree(graph), new BitSet(), types)),
                types.reachable(),
                owners,
                limits);
    }

    public ObjectGraph graph() {
        return new GraphView(graph, types);
    }
}
