package dev.gclens.image.thread;

import dev.gclens.image.Architecture;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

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
                Range.ofLength(context, layout.size()),
                layout.preserved().stream()
                        .map(part -> Range.ofLength(context + part.start(), part.length()))
                        .toList(),
                stackPointer,
                onOwnStack ? stack : Range.EMPTY));
    }
}
