package dev.gclens.analyzer.types;

import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.image.ThreadState;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.debug.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Says which frame a stack word or a register belongs to. */
final class StackSlots {
    private final DebugInfo debug;

    /** The calls that share one frame of the processor's, innermost first, by where that frame starts. */
    private final TreeMap<Long, List<Frame>> framesByStart = new TreeMap<>();

    StackSlots(DebugInfo debug) {
        this.debug = debug;
        if (debug.isAvailable()) {
            for (ThreadState thread : debug.image().threads()) {
                for (Frame frame : debug.frames(thread)) {
                    if (!frame.extent().isEmpty()) {
                        framesByStart
                                .computeIfAbsent(frame.extent().start(), _ -> new ArrayList<>())
                                .add(frame);
                    }
                }
            }
        }
    }

    /** The view is that of the word, if it has one. */
    Optional<StackSlot> at(long address, @Nullable View view) {
        Map.Entry<Long, List<Frame>> below = framesByStart.floorEntry(address);
        if (below == null || !below.getValue().getFirst().extent().contains(address)) {
            return Optional.empty();
        }
        if (view != null && view.hop() == null && view.root().kind() == Origin.Kind.LOCAL) {
            return Optional.of(of(view.root()));
        }
        Frame frame = below.getValue().getLast();
        if (view != null) {
            return Optional.of(of(frame, StackSlot.Use.VARIABLE));
        }
        // An array whose length is known only at run time hides which slots are its own.
        boolean dead = below.getValue().size() == 1
                && frame.plainSlots().contains(address)
                && frame.variables().stream()
                        .allMatch(variable -> variable.type().size() > 0);
        return Optional.of(of(frame, dead ? StackSlot.Use.DEAD : StackSlot.Use.UNKNOWN));
    }

    /** A register that holds no variable is put down to the innermost frame. */
    Optional<StackSlot> in(ThreadState thread, @Nullable View view) {
        if (view != null) {
            return Optional.of(of(view.root()));
        }
        return debug.frames(thread).stream().findFirst().map(frame -> of(frame, StackSlot.Use.UNKNOWN));
    }

    private static StackSlot of(RootVariable local) {
        Origin origin = local.origin();
        return new StackSlot(origin.threadId(), origin.function(), origin.location(), StackSlot.Use.VARIABLE);
    }

    private static StackSlot of(Frame frame, StackSlot.Use use) {
        return new StackSlot(frame.threadId(), frame.function(), SourceLocation.of(frame.file(), frame.line()), use);
    }
}
