package dev.gclens.model.runtime;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Range;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.CellNames;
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
import java.util.Set;

/**
 * Guile 3.0 has a mark procedure for threads, which adds each one's VM stack, and one for smobs that have their own.
 */
final class Guile implements RuntimeProfile {
    // Fields of struct scm_thread, in bytes.
    private static final int STACK_POINTER = 16;
    private static final int STACK_WORDS = 48;
    private static final int STACK_BOTTOM = 56;
    private static final int STACK_TOP = 96;
    private static final int FREE_LISTS = 152;
    private static final int HANDLE = 408;

    private static final int SMOB = 0x77;
    private static final int SMOB_DESCRIPTOR_BYTES = 64;
    private static final int SMOB_MARK_FUNCTION = 16;

    @Override
    public Optional<Collector> applyTo(Collector collector, Symbols symbols) {
        return RuntimeProfile.library(collector, "libguile-3.0.").map(guile -> explain(collector, symbols, guile));
    }

    private static Collector explain(Collector collector, Symbols symbols, LoadedModule guile) {
        Heap heap = collector.heap();
        List<Root> frames = new ArrayList<>();
        List<Range> stacks = new ArrayList<>();
        CellSet free = heap.noCells();
        CellSet opaque = opaqueObjects(collector);
        boolean allKnown = true;
        for (int cell = opaque.next(0); cell >= 0; cell = opaque.next(cell + 1)) {
            if (isThread(heap, cell)) {
                long top = heap.word(cell, STACK_TOP);
                frames.add(Root.of(
                        RootKind.HOOK, "a Guile thread's VM stack", new Range(heap.word(cell, STACK_POINTER), top)));
                stacks.add(new Range(heap.word(cell, STACK_BOTTOM), top));
                addFreeLists(heap, cell, free);
            } else {
                allKnown &= isMarkedByGuile(heap, cell, symbols, guile);
            }
        }
        RootSet roots = collector.rootSet();
        return collector
                .with(allKnown ? roots.withProceduresPushing(frames) : roots.with(frames))
                .withFree(free)
                .withBookkeeping(stacks)
                .in("Guile", new Tags(heap));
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

    /** A thread that has ended has no stack, and zeros for its bounds. */
    private static boolean isThread(Heap heap, int cell) {
        return heap.size(cell) > HANDLE
                && heap.word(cell, STACK_TOP) - heap.word(cell, STACK_BOTTOM)
                        == heap.word(cell, STACK_WORDS) * Long.BYTES
                && (heap.word(cell, STACK_TOP) == 0 || heap.word(cell, STACK_POINTER) >= heap.word(cell, STACK_BOTTOM));
    }

    /** Each thread allocates from lists of its own, which the collector counts as objects. */
    private static void addFreeLists(Heap heap, int thread, CellSet free) {
        for (long list = FREE_LISTS; list < HANDLE; list += Long.BYTES) {
            int cell = heap.cellStartingAt(heap.word(thread, list));
            while (cell >= 0 && free.add(cell)) {
                cell = heap.cellStartingAt(heap.word(cell, 0));
            }
        }
    }

    /** An extension's smob may have a mark function that follows the extension's own memory. */
    private static boolean isMarkedByGuile(Heap heap, int cell, Symbols symbols, LoadedModule guile) {
        long tag = heap.word(cell, 0);
        long descriptor = symbols.addressOf("scm_smobs").orElse(0) + (tag >>> 8 & 0xFF) * SMOB_DESCRIPTOR_BYTES;
        return (tag & 0x7F) == SMOB && guile.contains(heap.memory().wordOr(descriptor + SMOB_MARK_FUNCTION, 0));
    }

    /** A first word with its low bit set is a tag. A pair has a value there instead. */
    private record Tags(Heap heap) implements CellNames {
        private static final Set<String> PLAIN_DATA = Set.of("number", "stringbuf", "bytevector");

        @Override
        public boolean isPlainData(int cell) {
            return PLAIN_DATA.contains(type(cell));
        }

        @Override
        public String type(int cell) {
            long tag = heap.word(cell, 0);
            boolean scanned = heap.scanLength(cell) != 0;
            if ((tag & 1) == 0) {
                return scanned && heap.size(cell) == 2 * Long.BYTES ? "pair" : "";
            }
            if ((tag & 7) == 1) {
                return scanned && heap.cellStartingAt(tag - 1) >= 0 ? "struct" : "";
            }
            return switch ((int) tag & 0x7F) {
                case 0x05 -> "symbol";
                case 0x07 -> "variable";
                case 0x0D -> "vector";
                case 0x15 -> "string";
                case 0x17 -> "number";
                case 0x1D -> "hash-table";
                case 0x1F -> "pointer";
                case 0x25 -> "fluid";
                case 0x27 -> "stringbuf";
                case 0x35 -> "keyword";
                case 0x3D -> "syntax";
                case 0x45 -> "procedure";
                case 0x4D -> "bytevector";
                case 0x5D -> "array";
                case SMOB -> "smob";
                case 0x7D -> "port";
                default -> "";
            };
        }
    }
}
