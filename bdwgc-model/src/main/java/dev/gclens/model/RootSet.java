package dev.gclens.model;

import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.roots.Root;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where a collector looks, and which threads it does not.
 *
 * @param unregistered the program's threads whose stacks and registers are not scanned
 * @param hook the address of the client's code that pushes further roots, as long as nobody knows which; otherwise 0
 * @param opaqueCellsExplained whether {@code roots} has all that the client's mark procedures add to their cells' words
 * @param seenKept all that a collection has just marked, which stands in for code that cannot be run; mostly null
 *
 */
public record RootSet(
        List<Root> roots,
        List<ThreadState> unregistered,
        long hook,
        boolean opaqueCellsExplained,
        @Nullable CellSet seenKept) {
    /** For a program that may have a hook, for all that the snapshot shows. */
    public static final long UNSEEN_HOOK = -1;

    public RootSet(List<Root> roots, List<ThreadState> unregistered, long hook, boolean opaqueCellsExplained) {
        this(roots, unregistered, hook, opaqueCellsExplained, null);
    }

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

    /** To be applied last. */
    public RootSet seenToKeep(CellSet marked) {
        return new RootSet(roots, unregistered, hook, opaqueCellsExplained, marked);
    }

    public RootSet without(Predicate<Root> isLeftOut) {
        return new RootSet(
                roots.stream().filter(isLeftOut.negate()).toList(), unregistered, hook, opaqueCellsExplained);
    }

    public RootSet without(RangeSet excluded) {
        List<Root> left = new ArrayList<>();
        for (Root root : roots) {
            left.addAll(root.without(excluded));
        }
        return new RootSet(left, unregistered, hook, opaqueCellsExplained);
    }
}
