package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.model.heap.Heap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;

/** The largest groups of the dominator tree, as a report shows them. */
final class Retainers {
    private static final int MAX_SHOWN = 4000;

    private final Heap heap;
    private final BitSet shown = new BitSet();

    private Retainers(Heap heap) {
        this.heap = heap;
    }

    static List<Retainer> of(Group root, Heap heap) {
        Retainers retainers = new Retainers(heap);
        PriorityQueue<Group> candidates = new PriorityQueue<>(Group.LARGEST_FIRST);
        candidates.addAll(root.children);
        for (int count = 0; count < MAX_SHOWN && !candidates.isEmpty(); count++) {
            Group largest = candidates.remove();
            retainers.shown.set(largest.id);
            candidates.addAll(largest.children);
        }
        return retainers.below(root);
    }

    /** The recursion is as deep as the groups, which is {@link Grouping#MAX_DEPTH} at most. */
    private List<Retainer> below(Group parent) {
        List<Retainer> retainers = new ArrayList<>();
        Tally rest = Tally.NONE;
        boolean restIsDoubtful = true;
        for (Group group : parent.children) {
            if (shown.get(group.id)) {
                long address = group.heads == 1 ? heap.address(group.head) : 0;
                retainers.add(new Retainer(
                        name(group),
                        address,
                        group.key(),
                        Objects.requireNonNullElse(group.field, ""),
                        group.own(),
                        group.retained,
                        isDoubtful(group),
                        below(group)));
            } else {
                rest = rest.plus(group.retained);
                restIsDoubtful &= isDoubtful(group);
            }
        }
        if (rest.objects() > 0) {
            String name = Quantities.count(parent.children.size() - retainers.size(), "smaller retainer");
            retainers.add(new Retainer(name, 0, "", "", rest, rest, restIsDoubtful, List.of()));
        }
        return retainers;
    }

    private static boolean isDoubtful(Group group) {
        return group.isSource() ? group.children.stream().allMatch(child -> child.doubtful) : group.doubtful;
    }

    private static String name(Group group) {
        if (group.isSource()) {
            return group.description;
        }
        String field = group.field == null || group.field.isEmpty() ? "" : group.field + ": ";
        if (group.objects == 0) {
            return field + "the collector's own cells";
        }
        return field + (group.objects > 1 ? Quantities.count(group.objects) + " × " : "") + group.contents();
    }
}
