package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.dominators.Dominators;
import dev.gclens.analyzer.dominators.Graph;
import dev.gclens.analyzer.dominators.Tree;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.CellNames;
import dev.gclens.model.heap.CellSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Condenses a tree of the kept objects into a small one of {@link Group}s, from the top down: alike siblings are put
 * together and chains are folded. Every object is in one group, so the sums are exact.
 */
final class Grouping {
    static final int MAX_DEPTH = 32;

    /** It halves every few levels, so that deep variety cannot use up the groups that the top needs. */
    private static final int MAX_GROUPS = 1 << 16;

    private static final int LEVELS_PER_HALVING = 4;
    private static final int MAX_FIELD_DEPTH = 8;

    /** An object that retains one part in so many is not put with its siblings. */
    private static final int OUTSTANDING = 16;

    /** An object that retains one part in so many gets a group even when there are too many. */
    private static final int NOTABLE = 1024;

    private final KeptGraph graph;
    private final Tree tree;
    private final ObjectTypes types;
    private final FieldLabels fields;
    private final CellNames names;
    private final CellSet trusted;
    private final List<Group> groups = new ArrayList<>();

    /** By node: what it retains, in coarse units, until it is placed, and then the complement of its group's id. */
    private final int[] entries;

    private final int total;

    private Grouping(Subject subject, CellSet trusted, KeptGraph graph, Tree tree, ObjectTypes types) {
        this.graph = graph;
        this.tree = tree;
        this.types = types;
        this.fields = new FieldLabels(subject, graph, tree, types);
        this.trusted = trusted;
        this.entries = RetainedSizes.weights(graph, tree);
        this.names = subject.collector().names();
        this.total = entries[Graph.ROOT];
    }

    static Grouping of(Subject subject, CellSet trusted, KeptGraph graph, Dominators.Result tree, ObjectTypes types) {
        Grouping grouping = new Grouping(subject, trusted, graph, tree.tree(), types);
        grouping.placeAll(tree.joint(), tree.sharers());
        grouping.count();
        return grouping;
    }

    /** Each after its parent, from the root's on. */
    List<Group> groups() {
        return groups;
    }

    int groupOf(int node) {
        return ~entries[node];
    }

    /** Each source has a group for what it alone keeps, whose id is its node, and a later one for what it shares. */
    private void placeAll(BitSet joint, Map<Integer, SortedSet<Integer>> sharers) {
        Group root = add(null, "", null, false);
        int sources = graph.firstCell() - 1;
        for (int source = 1; source <= sources; source++) {
            add(root, graph.source(source).name(), null, false).fields = fields.ofVariable(source);
            entries[source] = ~source;
        }
        for (int source = 1; source <= sources; source++) {
            Group shared = add(
                    root, sharedName(source, sharers.getOrDefault(source, Collections.emptySortedSet())), null, false);
            shared.fields = groups.get(source).fields;
            shared.sharer = graph.source(source).name();
        }
        for (int source = 1; source <= sources && graph.source(source).isNamed(); source++) {
            placeValues(source, joint, groups.get(sources + source));
        }
        tree.descend((node, parent) -> {
            if (entries[node] >= 0) {
                place(node, groups.get(joint.get(node) ? sources + parent : ~entries[parent]));
            }
        });
    }

    private String sharedName(int source, SortedSet<Integer> sharers) {
        String own = graph.source(source).name();
        List<String> others = sharers.stream()
                .map(other -> graph.source(other).name())
                .filter(name -> !name.equals(own))
                .distinct()
                .toList();
        return own + ", shared with "
                + switch (others.size()) {
                    case 0 -> "other roots";
                    case 1, 2 -> String.join(" and ", others);
                    default ->
                        others.getFirst() + ", " + others.get(1) + " and " + Quantities.count(others.size() - 2)
                                + " more";
                };
    }

    /** A jointly kept object is best named for a variable that refers to it directly. */
    private void placeValues(int source, BitSet joint, Group jointly) {
        graph.open(source);
        for (int node : IntStream.generate(graph::next)
                .takeWhile(node -> node != Graph.END)
                .filter(joint::get)
                .toArray()) {
            if (entries[node] >= 0) {
                place(node, jointly);
            }
        }
    }

    private void place(int node, Group above) {
        int cell = graph.cell(node);
        String description = types.describe(cell);
        boolean doubtful = !trusted.contains(cell);
        String variable = entries[node] > total / NOTABLE ? names.variable(cell) : "";
        String field = !variable.isEmpty() ? variable : above.fields.isEmpty() ? null : above.fields.get(node);
        Group group;
        if (field != null && field.contains("[]") && hasRoom(above, node)) {
            group = above.children(doubtful)
                    .computeIfAbsent(field + " " + description, _ -> add(above, description, field, doubtful));
        } else if (field != null && hasRoom(above, node)) {
            group = add(above, description, field, doubtful);
            group.fields = group.depth < MAX_FIELD_DEPTH ? fields.ofObject(node) : Map.of();
        } else {
            group = alike(node, above, description, doubtful);
        }
        if (group.id != above.id) {
            group.heads++;
            group.head = cell;
        }
        long bytes = graph.bytes(cell);
        group.objects += Long.signum(bytes);
        group.bytes += bytes;
        entries[node] = ~group.id;
    }

    private Group alike(int node, Group above, String description, boolean doubtful) {
        Map<String, Group> known = above.children(doubtful);
        Group group = known.get(description);
        if (group == null) {
            boolean recurs = doubtful == above.doubtful && above.recursWith(description);
            if (!recurs && !hasRoom(above, node)) {
                above.admit(description);
                return above;
            }
            group = recurs ? above : add(above, description, null, doubtful);
            group.admit(description);
            known.put(description, group);
        }
        boolean standsOut = group.id != above.id && entries[node] > total / OUTSTANDING;
        return standsOut ? add(above, description, null, doubtful) : group;
    }

    private boolean hasRoom(Group above, int node) {
        return above.isSource()
                || (above.depth < MAX_DEPTH
                        && (groups.size() < MAX_GROUPS >> (above.depth / LEVELS_PER_HALVING)
                                || entries[node] > total / NOTABLE));
    }

    private Group add(@Nullable Group parent, String description, @Nullable String field, boolean doubtful) {
        Group group = new Group(groups.size(), parent, description, field, doubtful);
        groups.add(group);
        return group;
    }

    /** Sums what each group retains, and lists under it the children that retain anything, largest first. */
    private void count() {
        for (Group group : groups.reversed()) {
            group.retained = group.retained.plus(group.own());
            group.children.sort(Group.LARGEST_FIRST);
            if (group.parent != null && group.retained.objects() > 0) {
                group.parent.retained = group.parent.retained.plus(group.retained);
                group.parent.children.add(group);
            }
        }
    }
}
