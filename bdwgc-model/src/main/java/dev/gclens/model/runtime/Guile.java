package dev.gclens.model.runtime;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.Collector;
import dev.gclens.model.RootSet;
import dev.gclens.model.heap.CellLayout;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Guile has a mark procedure for threads, which adds each one's VM stack, and one for smobs that have their own.
 */
final class Guile implements RuntimeProfile {
    /** The fields of a thread's VM, in bytes: where its stack pointer is, and its stack's length, bottom and top. */
    private record Machine(long address, int pointer, int words, int bottom, int top) {
        /** From 3.0 it is part of the thread. */
        static Machine in(long thread) {
            return new Machine(thread, 16, 48, 56, 96);
        }

        /** In 2.2 the thread points to it, once it has run some Scheme. */
        static Machine at(long address) {
            return new Machine(address, 8, 48, 56, 64);
        }

        Range stack(Memory memory) {
            return new Range(memory.wordOr(address + bottom, 0), memory.wordOr(address + top, 0));
        }

        Range frames(Memory memory) {
            return new Range(memory.wordOr(address + pointer, 0), stack(memory).end());
        }

        /** A thread that has ended has no stack, and zeros for its bounds. */
        boolean isSound(Memory memory) {
            Range stack = stack(memory);
            return stack.end() - stack.start() == memory.wordOr(address + words, 0) * Long.BYTES
                    && (stack.end() == 0 || frames(memory).start() >= stack.start());
        }
    }

    // Fields of a thread, in bytes. Its two arrays of free lists lie in it from 3.0, and in 2.2 it points to them.
    private static final int FREE_LISTS = 152;
    private static final int FREE_LISTS_BYTES = 128;
    private static final int OLD_FREE_LISTS = 112;
    private static final int OLD_MACHINE = 192;

    private static final int SMOB_DESCRIPTOR_BYTES = 64;
    private static final int SMOB_MARK_FUNCTION = 16;

    @Override
    public Optional<Collector> applyTo(Collector collector, Symbols symbols) {
        return RuntimeProfile.library(collector, "libguile-3.0.")
                .or(() -> RuntimeProfile.library(collector, "libguile-2.2."))
                .map(guile -> explain(collector, symbols, guile));
    }

    private static Collector explain(Collector collector, Symbols symbols, LoadedModule guile) {
        Heap heap = collector.heap();
        List<Root> frames = new ArrayList<>();
        List<Range> stacks = new ArrayList<>();
        CellSet free = heap.noCells();
        CellSet opaque = opaqueObjects(collector);
        boolean allKnown = true;
        boolean isOld = guile.name().startsWith("libguile-2.");
        for (int cell = opaque.next(0); cell >= 0; cell = opaque.next(cell + 1)) {
            long thread = heap.address(cell);
            Machine machine = isOld ? Machine.at(heap.word(cell, OLD_MACHINE)) : Machine.in(thread);
            // A smob has a tag in its first word, where a thread has a link.
            if (heap.size(cell) > FREE_LISTS + 2 * FREE_LISTS_BYTES
                    && heap.word(cell, 0) % Long.BYTES == 0
                    && machine.isSound(heap.memory())) {
                frames.add(Root.of(RootKind.HOOK, "a Guile thread's VM stack", machine.frames(heap.memory())));
                stacks.add(machine.stack(heap.memory()));
                for (long array = 0; array < 2; array++) {
                    addFreeLists(
                            heap,
                            isOld
                                    ? heap.word(cell, OLD_FREE_LISTS + array * Long.BYTES)
                                    : thread + FREE_LISTS + array * FREE_LISTS_BYTES,
                            free);
                }
            } else {
                allKnown &= isMarkedByGuile(heap, cell, symbols, guile);
            }
        }
        RootSet roots = collector.rootSet();
        return collector
                .with(allKnown ? roots.withProceduresPushing(frames) : roots.with(frames))
                .withFree(free)
                .withStacks(stacks)
                .in("Guile", new GuileTags(heap));
    }

    private static CellSet opaqueObjects(Collector collector) {
        Heap heap = collector.heap();
        CellSet opaque = heap.noCells();
        for (int group = 0; group < heap.groupCount(); group++) {
            long cells = heap.scanLength(group * Heap.GROUP_SIZE) < 0 ? heap.cellsIn(group) : 0;
            for (cells = collector.census().objectsAmong(group, cells); cells != 0; cells &= cells - 1) {
                int cell = CellSet.lowest(group, cells);
                if (heap.nextSlot(cell, 0) == CellLayout.OPAQUE) {
                    opaque.add(cell);
                }
            }
        }
        return opaque;
    }

    /** Each thread allocates from lists of its own, which the collector counts as objects. */
    private static void addFreeLists(Heap heap, long lists, CellSet free) {
        heap.memory().forEachWord(Range.ofLength(lists, FREE_LISTS_BYTES), (_, first) -> {
            int cell = heap.cellStartingAt(first);
            while (cell >= 0 && free.add(cell)) {
                cell = heap.cellStartingAt(heap.word(cell, 0));
            }
        });
    }

    /** An extension's smob may have a mark function that follows the extension's own memory. */
    private static boolean isMarkedByGuile(Heap heap, int cell, Symbols symbols, LoadedModule guile) {
        long tag = heap.word(cell, 0);
        long descriptor = symbols.addressOf("scm_smobs").orElse(0) + (tag >>> 8 & 0xFF) * SMOB_DESCRIPTOR_BYTES;
        return (tag & 0x7F) == GuileTags.SMOB
                && guile.contains(heap.memory().wordOr(descriptor + SMOB_MARK_FUNCTION, 0));
    }
}
