package dev.gclens.model;

import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import dev.gclens.model.roots.Root;
import java.util.ArrayList;
import java.util.List;

/**
 * Where a collector looks, and which threads it does not.
 *
 * @param unregistered the program's threads whose stacks and registers are not scanned
 * @param hook the address of the client's code that pushes further roots, as long as nobody knows which; otherwise 0
 * @param opaqueCellsExplained whether {@code roots} has all that the client's mark procedures add to their cells' words
 */
public record RootSet(List<Root> roots, List<ThreadState> unregistered, long hook, boolean opaqueCellsExplained) {
    public static RootSet of(List<Root> roots) {
        return new RootSet(roots, List.of(), 0, false);
    }

    public RootSet with(List<Root> more) {
        List<Root> all = new ArrayList<>(roots);
        all.addAll(more);
        return new RootSet(all, unregistered, hook, opaqueCellsExplained);
    }

    /** With {@code pushed} as all that the client's hook and mark procedures push. */
    public RootSet explainedBy(List<Root> pushed) {
        return withHookPushing(pushed).withProceduresPushing(List.of());
    }

    public RootSet withHookPushing(List<Root> pushed) {
        return new RootSet(with(pushed).roots, unregistered, 0, opaqueCellsExplained);
    }

    public RootSet withProceduresPushing(List<Root> pushed) {
        return new RootSet(with(pushed).roots, unregistered, hook, true);
    }

    public RootSet without(RangeSet excluded) {
        List<Root> left = new ArrayList<>();
        for (Root root : roots) {
            left.addAll(root.without(excluded));
        }
        return new RootSet(left, unregistered, hook, opaqueCellsExplained);
    }
}
