package dev.gclens.model.runtime;

import dev.gclens.image.Addresses;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.CellNames;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** ECL registers no static data. Its hook pushes two tables, and each thread's environment with its three stacks. */
final class Ecl implements RuntimeProfile {
    // Sizes and fields of ECL 21.2, in bytes.
    private static final int CORE_BYTES = 480;
    private static final int CORE_PROCESSES = 320;
    private static final int SYMBOL_BYTES = 64;
    private static final int VECTOR_LENGTH = 16;
    private static final int VECTOR_ELEMENTS = 32;
    private static final int PROCESS_ENVIRONMENT = 32;
    private static final int ENVIRONMENT_BYTES = 912;
    private static final int ENVIRONMENT_PROCESS = 800;
    private static final int PROCESS_TAG = 31;
    private static final int PAGE = 4096;

    private static final List<LispStack> STACKS = List.of(
            new LispStack("value", 560, 0), new LispStack("binding", 624, 16), new LispStack("frame", 672, 232));

    /** An environment has its start at {@code field} and then its top, which may point at an entry that is in use. */
    private record LispStack(String name, int field, int topEntryBytes) {}

    @Override
    public Optional<Collector> applyTo(Collector collector, Symbols symbols) {
        return RuntimeProfile.library(collector, "libecl.")
                .filter(ecl -> ecl.name().startsWith("libecl.so.21.2")
                        && ecl.contains(collector.rootSet().hook()))
                .flatMap(_ -> explain(collector, symbols));
    }

    private static Optional<Collector> explain(Collector collector, Symbols symbols) {
        Memory memory = collector.memory();
        Heap heap = collector.heap();
        long core = symbols.addressOf("cl_core").orElse(0);
        long table = symbols.addressOf("cl_symbols").orElse(0);
        long symbolCount =
                memory.wordOr(symbols.addressOf("cl_num_symbols_in_core").orElse(0), 0);
        long processes = memory.wordOr(core + CORE_PROCESSES, 0);
        int elements = heap.cellAt(memory.wordOr(processes + VECTOR_ELEMENTS, 0));
        if (elements < 0 || symbolCount <= 0 || !memory.has(table, symbolCount * SYMBOL_BYTES)) {
            return Optional.empty();
        }
        List<Root> roots = new ArrayList<>();
        long first = memory.word(processes + VECTOR_ELEMENTS);
        Range vector = Range.ofLength(first, memory.wordOr(processes + VECTOR_LENGTH, 0) * Long.BYTES);
        memory.forEachWord(vector.intersection(heap.range(elements)), (_, process) -> {
            long environment = memory.wordOr(process + PROCESS_ENVIRONMENT, 0);
            if (memory.wordOr(environment + ENVIRONMENT_PROCESS, 0) == process) {
                addEnvironment(memory, environment, roots);
            }
        });
        if (roots.isEmpty()) {
            return Optional.empty();
        }
        roots.add(Root.of(RootKind.HOOK, "ECL's cl_core", Range.ofLength(core, CORE_BYTES)));
        roots.add(Root.of(RootKind.HOOK, "ECL's symbols", Range.ofLength(table, symbolCount * SYMBOL_BYTES)));
        return Optional.of(collector
                .with(collector.rootSet().withHookPushing(roots))
                .withBookkeeping(unlistedEnvironments(
                        collector, new RangeSet(roots.stream().map(Root::range).toList())))
                .in(
                        "ECL",
                        new Tags(
                                heap,
                                new RangeSet(roots.stream()
                                        .map(root -> Range.ofLength(root.range().start(), 1))
                                        .toList()))));
    }

    /** A thread that is starting or ending has an environment, in a page of its own, that it does not use. */
    private static List<Range> unlistedEnvironments(Collector collector, RangeSet pushed) {
        Heap heap = collector.heap();
        List<Range> found = new ArrayList<>();
        for (Mapping mapping : collector.memory().mappings()) {
            boolean mayHaveOne = mapping.path() == null && mapping.hasBytes();
            for (Range part : collector.territory().sections().gapsIn(mayHaveOne ? mapping.range() : Range.EMPTY)) {
                for (long page = Addresses.alignUp(part.start(), PAGE); page < part.end(); page += PAGE) {
                    int process = heap.cellStartingAt(collector.memory().wordOr(page + ENVIRONMENT_PROCESS, 0));
                    if (process >= 0 && (heap.word(process, 0) & 0xFF) == PROCESS_TAG && !pushed.contains(page)) {
                        found.add(Range.ofLength(page, ENVIRONMENT_BYTES));
                    }
                }
            }
        }
        return found;
    }

    private static void addEnvironment(Memory memory, long environment, List<Root> roots) {
        roots.add(
                Root.of(RootKind.HOOK, "an ECL thread's environment", Range.ofLength(environment, ENVIRONMENT_BYTES)));
        for (LispStack stack : STACKS) {
            long start = memory.wordOr(environment + stack.field, 0);
            long top = memory.wordOr(environment + stack.field + Long.BYTES, 0);
            if (start != 0) {
                String name = "an ECL thread's " + stack.name + " stack";
                roots.add(Root.of(RootKind.HOOK, name, new Range(start, top + stack.topEntryBytes)));
            }
        }
    }

    /** The first byte is a tag, except in a cons and in the storage of an array. */
    private record Tags(Heap heap, RangeSet pushedFrom) implements CellNames {
        private static final Set<String> PLAIN_DATA = Set.of("bignum", "string");

        @Override
        public boolean isPlainData(int cell) {
            // Beyond the part that the hook pushes, a stack holds only what has been popped.
            return PLAIN_DATA.contains(type(cell))
                    || (heap.scanLength(cell) == 0 && pushedFrom.overlaps(heap.range(cell)));
        }

        @Override
        public String type(int cell) {
            if (heap.size(cell) == 2 * Long.BYTES && heap.scanLength(cell) != 0) {
                return "cons";
            }
            long header = heap.word(cell, 0);
            return switch (header >>> 32 == 0 ? (int) header & 0xFFFF : 0) {
                case 4 -> "bignum";
                case 5 -> "ratio";
                case 13 -> "symbol";
                case 14 -> "package";
                case 15 -> "hash-table";
                case 16 -> "array";
                case 17 -> "vector";
                case 18, 19 -> "string";
                case 21 -> "stream";
                case 24 -> "pathname";
                case 25, 26, 27, 28, 29 -> "function";
                case 30 -> "instance";
                default -> "";
            };
        }
    }
}
