package dev.gclens.model.bdwgc;

import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** Recognises the threads that the collector starts for itself and does not register: its markers, and its monitor of dirty pages. */
final class OwnThreads {
    /** musl leaves a thread's function just below its thread-local storage, and glibc in its descriptor. */
    private static final int START_ARGUMENTS = 256;

    private final Tables tables;
    private final Symbols symbols;
    private final ThreadMemory threads;
    private final Set<Long> amongVariables = new HashSet<>();

    OwnThreads(Tables tables, Symbols symbols, ThreadMemory threads) {
        this.tables = tables;
        this.symbols = symbols;
        this.threads = threads;
        if (tables.image().threads().size() > 1) {
            for (Range range : tables.variables()) {
                tables.memory().forEachWord(range, (_, value) -> amongVariables.add(value));
            }
        }
    }

    boolean includes(ThreadState thread) {
        return thread.id() != tables.image().processId() && (isListedMarker(thread) || startsInCollector(thread));
    }

    /** Up to 8.2 the collector keeps their ids. Each has a mark stack in its frame. */
    private boolean isListedMarker(ThreadState thread) {
        long depth = threads.stack(thread).end() - thread.stackPointer();
        boolean deep = depth >= tables.geometry().words(2L * tables.geometry().block());
        return amongVariables.contains(threads.pthreadId(thread))
                && (deep || tables.library().isPresent());
    }

    private boolean startsInCollector(ThreadState thread) {
        Range descriptor = threads.descriptor(thread);
        long storage = threads.threadLocal(thread).stream()
                .limit(1)
                .mapToLong(Range::start)
                .min()
                .orElse(descriptor.start());
        long top = Math.min(storage, descriptor.start());
        return Stream.of(descriptor, new Range(top - START_ARGUMENTS, top))
                .anyMatch(range -> tables.memory().anyWord(range, this::isOwnFunction));
    }

    /** It works on GC_arrays and, unlike a function of the program's that has an allocation inlined, not on the free lists. */
    private boolean isOwnFunction(long address) {
        Range function = tables.module()
                .filter(module -> module.contains(address))
                .flatMap(_ -> symbols.functionAt(address))
                .orElse(Range.EMPTY);
        if (function.start() != address) {
            return false;
        }
        Set<Long> mentioned = symbols.mentionedThrough(function);
        GcArrays arrays = tables.arrays();
        Range allocators = new Range(arrays.head().end(), arrays.validOffsetsTable(tables.kinds(), tables.marks()));
        return mentioned.stream().anyMatch(arrays.extent()::contains)
                && mentioned.stream().noneMatch(allocators::contains);
    }
}
