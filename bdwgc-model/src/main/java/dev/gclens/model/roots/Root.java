package dev.gclens.model.roots;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range of memory, or one register, whose words the collector takes as references.
 *
 * @param name as a report shows it; for a register, its name; untrusted text
 * @param range empty for a register
 * @param eager whether any address inside an object counts, whatever the rule for the heap is
 * @param certain false if a collection may or may not see it
 * @param lasting whether it outlasts every call, as static data does
 */
public record Root(
        RootKind kind,
        String name,
        Range range,
        @Nullable Register register,
        @Nullable ThreadState thread,
        boolean eager,
        boolean certain,
        boolean lasting) {

    /** A range that is certainly scanned, by the rule for the heap. */
    public static Root of(RootKind kind, String name, Range range) {
        return new Root(
                kind, name, range, null, null, false, true, kind == RootKind.STATIC_DATA || kind == RootKind.ADDED);
    }

    /** Static data that a root hook pushes. */
    public static Root ofHookedData(String name, Range range) {
        return new Root(RootKind.HOOK, name, range, null, null, false, true, true);
    }

    public static Root ofStack(RootKind kind, ThreadState thread, Range range) {
        return new Root(kind, "stack", range, null, thread, false, true, false);
    }

    public static Root ofRegister(RootKind kind, ThreadState thread, Register register) {
        return new Root(kind, register.name(), Range.EMPTY, register, thread, false, true, false);
    }

    public Root eager(boolean eager) {
        return new Root(kind, name, range, register, thread, eager, certain, lasting);
    }

    public Root uncertain() {
        return new Root(kind, name, range, register, thread, eager, false, lasting);
    }

    public Root within(Range part) {
        return new Root(kind, name, part, register, thread, eager, certain, lasting);
    }

    /** What is left of this root without the {@code excluded} addresses. */
    public List<Root> without(RangeSet excluded) {
        if (!excluded.overlaps(range)) {
            return List.of(this);
        }
        List<Root> parts = new ArrayList<>();
        for (Range part : excluded.gapsIn(range)) {
            parts.add(within(part));
        }
        return parts;
    }

    /** Visits the non-zero words. A register's word has the address 0. */
    public void forEachWord(Memory memory, Memory.WordVisitor visitor) {
        if (register != null) {
            visitor.visit(0, register.value());
        } else {
            memory.forEachWord(range, visitor);
        }
    }

    /** Whether it is the program's own memory, and outlasts every call. */
    public boolean isGlobal() {
        return certain && lasting;
    }
}
