package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.dominators.Graph;
import dev.gclens.analyzer.dominators.Tree;
import dev.gclens.analyzer.result.RetentionPath;
import dev.gclens.analyzer.result.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each object one path: the shortest from the sources of the best standing that reach it. Unlike its dominator,
 * that does not change when a stack word happens to point into the middle of a structure, so it suits comparisons.
 */
final class BestPaths {
    private BestPaths() {}

    static Tree tree(KeptGraph graph) {
        // Only the root is the parent of a source, so a cell whose parent is the root has not been reached.
        int[] parents = new int[graph.nodeCount()];
        int[] queue = new int[parents.length];
        for (int source = 1, served = 0, queued = 0; source < graph.firstCell(); source++) {
            queue[queued++] = source;
            boolean hasPeer = source + 1 < graph.firstCell()
                    && graph.source(source + 1).standing()
                            == graph.source(source).standing();
            while (!hasPeer && served < queued) {
                int node = queue[served++];
                graph.open(node);
                for (int target = graph.next(); target != Graph.END; target = graph.next()) {
                    if (parents[target] == Graph.ROOT) {
                        parents[target] = node;
                        queue[queued++] = target;
                    }
                }
            }
        }
        return new Tree(parents);
    }

    /** The paths of such a tree's groups, each once, most bytes first. */
    static List<RetentionPath> of(List<Group> groups) {
        record Way(List<String> container, List<String> types) {}
        Map<Way, Tally> tallies = new LinkedHashMap<>();
        for (Group group : groups) {
            if (group.objects > 0) {
                List<String> types = new ArrayList<>();
                for (Group step = group; step.parent != null && !step.isSource(); step = step.parent) {
                    types.add(step.contents());
                    if (step.field != null) {
                        break;
                    }
                }
                tallies.merge(new Way(container(group), types.reversed()), group.own(), Tally::plus);
            }
        }
        return tallies.entrySet().stream()
                .map(entry -> new RetentionPath(entry.getKey().container, entry.getKey().types, entry.getValue()))
                .sorted(Comparator.comparingLong(path -> -path.objects().bytes()))
                .toList();
    }

    /** The root and the fields that lead to a group. */
    static List<String> container(Group group) {
        List<String> container = new ArrayList<>();
        for (Group step = group; step.parent != null; step = step.parent) {
            if (step.isSource() || step.field != null) {
                container.add(step.field == null ? step.description : step.field);
            }
        }
        container.remove("");
        return container.reversed();
    }
}
