package dev.gclens.model.runtime;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.BlindSpot;
import dev.gclens.model.CellNames;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * Crystal's hook pushes the stack of each suspended fiber. Programs are often stripped, so the list of fibers is found
 * by its shape: a variable points to it, and its first fiber is one that every program has.
 */
final class Crystal implements RuntimeProfile {
    private static final int STRING_TYPE = 1;
    private static final int STRING_HEADER = 12;
    private static final int MAX_LIST_BYTES = 64;
    private static final int MAX_FIBER_BYTES = 256;
    private static final long STACK_BYTES = 8 << 20;

    private static final List<String> FIRST_FIBERS = List.of("main", "Fiber Clean Loop");

    // Fields of a fiber, in bytes. Up to 1.15 its stack's bottom lies just before its name.
    private static final int STACK_TOP = 8;
    private static final int SUSPENDED = 16;
    private static final int STACK_BOTTOM = 32;

    @Override
    public Optional<Collector> applyTo(Collector collector, Symbols symbols) {
        boolean mayHaveHook = collector.rootSet().hook() != 0
                || RuntimeProfile.library(collector, "libgc.").isEmpty();
        int first = mayHaveHook ? findFirstFiber(collector) : -1;
        if (first < 0) {
            return Optional.empty();
        }
        Heap heap = collector.heap();
        CrystalSymbols names = new CrystalSymbols(collector.image(), symbols);
        Tags tags = new Tags(heap, names, (int) heap.word(first, 0), heap.size(first));
        long bottom = LongStream.of(nameOffset(heap, first) - Long.BYTES, STACK_BOTTOM)
                .filter(field -> isStackBottom(heap.word(first, field), collector))
                .findFirst()
                .orElse(0);
        if (bottom == 0) {
            return Optional.of(collector.in("Crystal", tags));
        }
        long next = tags.offsetOfFiberIn(first);
        List<Root> stacks = new ArrayList<>();
        List<Long> running = new ArrayList<>();
        CellSet seen = heap.noCells();
        for (int fiber = first;
                tags.isFiber(fiber) && seen.add(fiber);
                fiber = heap.cellStartingAt(heap.word(fiber, next))) {
            if (heap.word(fiber, SUSPENDED) != 0) {
                Range frames = new Range(heap.word(fiber, STACK_TOP), heap.word(fiber, bottom));
                if (frames.isEmpty() || !heap.memory().has(frames.start(), frames.length())) {
                    return Optional.of(collector.in("Crystal", tags));
                }
                stacks.add(Root.of(
                                RootKind.HOOK,
                                names.waitingPlace(frames)
                                        .map(place -> "a fiber that waits in " + place)
                                        .orElse("a suspended fiber's stack"),
                                frames)
                        .eager(true));
            } else {
                running.add(heap.word(fiber, bottom));
            }
        }
        return Optional.of(onRunningFibers(collector.with(collector.rootSet().withHookPushing(stacks)), running)
                .withStacks(allStacks(heap.memory()))
                .in("Crystal", tags));
    }

    private static boolean isStackBottom(long address, Collector collector) {
        return collector.memory().mappingAt(address - 1) != null
                && !collector.territory().sections().contains(address - 1);
    }

    /** The hook gives each thread the bottom of the fiber that it runs, so its own stack counts only through its first fiber. */
    private static Collector onRunningFibers(Collector collector, List<Long> bottoms) {
        Collector result = collector;
        for (ThreadState thread : collector.image().threads()) {
            Mapping stack = collector.memory().mappingAt(thread.stackPointer());
            if (stack != null
                    && bottoms.stream().anyMatch(bottom -> stack.range().contains(bottom - 1))) {
                result = result.without(BlindSpot.onForeignStack(thread))
                        .with(result.rootSet()
                                .without(root -> root.kind() == RootKind.STACK
                                        && thread.equals(root.thread())
                                        && !stack.range().overlaps(root.range())));
            }
        }
        return result;
    }

    /** Finished fibers leave their stacks in a pool. Each stack is a mapping whose first page was made a guard. */
    private static List<Range> allStacks(Memory memory) {
        List<Range> stacks = new ArrayList<>();
        for (Mapping mapping : memory.mappings()) {
            long guard = STACK_BYTES - mapping.range().length();
            if (mapping.writable() && mapping.path() == null && guard == 4096) {
                stacks.add(mapping.range());
            }
        }
        return stacks;
    }

    private static int findFirstFiber(Collector collector) {
        Heap heap = collector.heap();
        int[] found = {-1};
        for (Root root : collector.roots()) {
            if (root.kind() == RootKind.STATIC_DATA) {
                heap.memory().forEachWordIn(root.range(), collector.territory().window(), (_, value) -> {
                    found[0] = found[0] < 0 ? firstFiberIn(heap, heap.cellStartingAt(value)) : found[0];
                });
            }
        }
        return found[0];
    }

    private static int firstFiberIn(Heap heap, int list) {
        for (long offset = Long.BYTES;
                isInstance(heap, list, MAX_LIST_BYTES) && offset < heap.size(list);
                offset += Long.BYTES) {
            int fiber = heap.cellStartingAt(heap.word(list, offset));
            if (isInstance(heap, fiber, MAX_FIBER_BYTES) && nameOffset(heap, fiber) > 0) {
                return fiber;
            }
        }
        return -1;
    }

    /** An instance begins with the 32-bit number of its type. */
    private static boolean isInstance(Heap heap, int cell, int maxBytes) {
        return cell >= 0
                && heap.size(cell) <= maxBytes
                && (int) heap.word(cell, 0) > 0
                && (int) heap.word(cell, 0) < 1 << 20;
    }

    /**
     * Where a cell points to the name of such a fiber, or 0. A String has its type, two lengths, and then its bytes.
     */
    private static long nameOffset(Heap heap, int cell) {
        Memory memory = heap.memory();
        for (long offset = SUSPENDED + 2 * Long.BYTES; offset < heap.size(cell); offset += Long.BYTES) {
            long string = heap.word(cell, offset);
            if ((int) memory.wordOr(string, 0) == STRING_TYPE
                    && FIRST_FIBERS.contains(
                            memory.text(string + STRING_HEADER, 32).orElse(""))) {
                return offset;
            }
        }
        return 0;
    }

    /** These two types are known without symbols. */
    private record Tags(Heap heap, CrystalSymbols symbols, int fiberType, long fiberBytes) implements CellNames {

        @Override
        public boolean isPlainData(int cell) {
            long header = heap.word(cell, 0);
            return (int) header == STRING_TYPE
                    && heap.scanLength(cell) == 0
                    && STRING_HEADER + (header >>> 32) < heap.size(cell);
        }

        @Override
        public String type(int cell) {
            return isPlainData(cell)
                    ? "String"
                    : isFiber(cell) ? "Fiber" : symbols.classOf((int) heap.word(cell, 0), heap.size(cell));
        }

        boolean isFiber(int cell) {
            return cell >= 0 && heap.size(cell) == fiberBytes && (int) heap.word(cell, 0) == fiberType;
        }

        /** In the list's first fiber, only the link to the next one points to another. 0 if it is alone. */
        long offsetOfFiberIn(int fiber) {
            for (long offset = SUSPENDED; offset < fiberBytes; offset += Long.BYTES) {
                int other = heap.cellStartingAt(heap.word(fiber, offset));
                if (other != fiber && isFiber(other)) {
                    return offset;
                }
            }
            return 0;
        }
    }
}
