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
import java.util.BitSet;
import java.util.List;

/** The answers about where one snapshot's kept memory is. Each takes a few passes over the heap. */
public final class Retention {
    private final Subject subject;
    private final Reachability reachability;
    private final KeptGraph graph;
    private final ObjectTypes types;

    public Retention(Subject subject, Reachability reachability, Doubts doubts, ObjectTypes types) {
        this.subject = subject;
        this.reachability = reachability;
        this.graph = new KeptGraph(reachability, Sources.of(subject, reachability, doubts));
        this.types = types;
    }

    /** The top of the dominator tree. */
    public List<Retainer> retainers() {
        Dominators.Result dominators = Dominators.of(graph);
        Group root = Grouping.of(
                        subject, reachability.finalizing(), graph, dominators.tree(), dominators.joint(), types)
                .groups()
                .getFirst();
        return Retainers.of(root, subject.heap());
    }

    public Profile profile(List<Analysis.Owner> owners) {

        List<Limit> limits = reachability.prediction().blindSpots().stream()
                .filter(BlindSpot::hidesErrors)
                .map(spot -> new Limit(spot.text(), true))
                .toList();
        return new Profile(
                subject.image().program(), BestPaths.of(byBestPaths().groups()), types.reachable(), owners, limits);
    }

    public ObjectGraph graph() {
        return new GraphView(graph, types);
    }

    public Keepers keepers() {
        Grouping grouping = byBestPaths();
        return new Keepers(graph, grouping.groups(), grouping::groupOf);
    }

    private Grouping byBestPaths() {
        return Grouping.of(subject, reachability.finalizing(), graph, BestPaths.tree(graph), new BitSet(), types);
    }
}
