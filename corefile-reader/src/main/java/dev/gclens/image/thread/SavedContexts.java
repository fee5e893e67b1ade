package dev.gclens.image.thread;

import dev.gclens.image.Architecture;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;

/** Recognises the contexts of suspended coroutines that use glibc's {@code makecontext}. */
public final class SavedContexts {
    private SavedContexts() {}

    /** The contexts that lie in {@code range}, in address order. This reads the range once. */
    public static List<SavedContext> in(ProcessImage image, Range range) {
        ContextLayout layout = ContextLayout.of(image.architecture());
        boolean hasHeader = image.architecture() == Architecture.AARCH64;
        List<SavedContext> contexts = new ArrayList<>();
        Range markers = hasHeader ? Range.ofLength(ContextLayout.FPSIMD_HEADER, 1) : range;
        image.memory().forEachWordIn(range, markers, (address, marker) -> {
            long context = address - layout.marker();
            if (context >= range.start() && (hasHeader || marker == context + layout.floatingPoint())) {
                read(image.memory(), layout, context).ifPresent(contexts::add);
            }
        });
        return contexts;
    }

    /**
     * The parts of these contexts' stacks that no frame uses. A stack may be named by several contexts, some of them
     * out of date, and a thread may be running on it: the lowest stack pointer counts.
     */
    public static RangeSet deadParts(ProcessImage image, Collection<SavedContext> contexts) {
        TreeSet<Long> stackPointers = new TreeSet<>();
        for (SavedContext context : contexts) {
            stackPointers.add(context.stackPointer());
        }
        for (ThreadState thread : image.threads()) {
            stackPointers.add(thread.stackPointer());
            for (SignalFrame frame : SignalFrames.of(image, thread)) {
                stackPointers.add(frame.interrupted().stackPointer());
            }
        }
        List<Range> dead = new ArrayList<>();
        for (SavedContext context : contexts) {
            Long lowest = stackPointers.higher(context.stack().start());
            if (lowest != null && context.stack().contains(lowest - 1)) {
                dead.add(new Range(
                        context.stack().start(), lowest - image.architecture().redZone()));
            }
        }
        return new RangeSet(dead);
    }

    private static Optional<SavedContext> read(Memory memory, ContextLayout layout, long context) {
        long stackPointer = memory.wordOr(context + layout.stackPointer(), 0);
        Mapping stackMapping = memory.mappingAt(stackPointer - 1);
        if (stackMapping == null
                || !stackMapping.writable()
                || memory.mappingAt(memory.wordOr(context + layout.programCounter(), 0)) == null) {
            return Optional.empty();
        }
        Range stack = ContextLayout.stack(memory, context);
        boolean onOwnStack = stack.contains(stackPointer - 1)
                && memory.mappingAt(stack.start()) != null
                && memory.mappingAt(stack.end() - 1) != null;
        return Optional.of(new SavedContext(
                Range.ofLength(context, layout.size()), stackPointer, onOwnStack ? stack : new Range(0, 0)));
    }
}
