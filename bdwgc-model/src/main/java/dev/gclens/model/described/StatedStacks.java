package dev.gclens.model.described;

import dev.gclens.image.Range;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.image.manifest.Manifest;
import dev.gclens.model.BlindSpot;
import dev.gclens.model.Collector;
import dev.gclens.model.RootSet;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Applies a manifest's threads to a collector that was found in its regions. */
public final class StatedStacks {
    private StatedStacks() {}

    /**
     * A stack is no larger than the manifest says. A thread that has no thread pointer cannot be looked up among those
     * that are registered, so it is taken to be one of them.
     */
    public static Collector applyTo(Collector collector, Manifest manifest) {
        if (collector.image().threads().isEmpty()) {
            return collector.with(new BlindSpot(
                    "The manifest lists no thread, so no object can be called"
                            + " unreachable. Add `threads`, with their stacks.",
                    BlindSpot.Effect.HIDES_ROOTS));
        }
        RootSet found = collector.rootSet();
        List<Root> roots = new ArrayList<>();
        for (Root root : found.roots()) {
            ThreadState thread = root.thread();
            Range stack = thread == null || root.register() != null
                    ? null
                    : manifest.stacks().get(thread.id());
            if (stack != null && stack.overlaps(root.range())) {
                roots.add(root.within(root.range().intersection(stack)));
            } else if (root.kind() != RootKind.DEAD_STACK) {
                roots.add(root);
            }
        }
        List<ThreadState> unregistered = new ArrayList<>();
        for (ThreadState thread : found.unregistered()) {
            if (thread.threadPointer() == 0) {
                roots.addAll(rootsOf(thread, manifest));
            } else {
                unregistered.add(thread);
            }
        }
        return collector.with(new RootSet(roots, unregistered, found.hook(), found.opaqueCellsExplained()));
    }

    /** All that a conservative collector would scan of a thread. */
    static List<Root> rootsOf(ThreadState thread, Manifest manifest) {
        List<Root> roots = new ArrayList<>();
        long end = Objects.requireNonNull(manifest.stacks().get(thread.id())).end();
        roots.add(Root.ofStack(RootKind.STACK, thread, new Range(thread.stackPointer(), end))
                .eager(true));
        for (Register register : thread.registers()) {
            if (register.role() != Register.Role.CONTROL) {
                roots.add(Root.ofRegister(RootKind.REGISTER, thread, register).eager(true));
            }
        }
        return roots;
    }
}
