package dev.gclens.model.runtime;

import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.CellNames;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/** ECL registers no static data. Its hook pushes two tables, and each thread's environment with its three stacks. */
final class Ecl implements RuntimeProfile {
    // Fields of objects, in bytes.
    private static final int VECTOR_LENGTH = 16;
    private static final int VECTOR_ELEMENTS = 32;
    private static final int COMPACT = 40;
    private static final int TEXT_LENGTH = 24;
    private static final int SYMBOL_VALUE = 8;
    private static final int SYMBOL_NAME = 32;
    private static final int BASE_STRING_TAG = 19;
    private static final int LONGEST_NAME = 200;
    private static final int PROCESS_ENVIRONMENT = 32;

    private static final int VECTOR_TAG = 17;
    private static final int PROCESS_TAG = 31;
    private static final int PAGE = 4096;

    @Override
    public Optional<Collector> applyTo(Collector collector, Symbols symbols) {
        Optional<Symbol> core = RuntimeProfile.library(collector, "libecl.")
                .filter(ecl -> ecl.contains(collector.rootSet().hook()))
                .flatMap(_ -> symbols.named("cl_core"));
        Optional<Symbol> table = core.flatMap(_ -> symbols.named("cl_symbols"));
        if (table.isEmpty()) {
            return Optional.empty();
        }
        List<Long> listed = environments(collector, symbols, core.get().range());
        // The list lies in the heap, and so may be among what a premature free has destroyed.
        List<Long> environments = listed.isEmpty()
                ? pages(collector)
                        .filter(page -> EclLayout.of(collector.memory(), page).isPresent())
                        .boxed()
                        .toList()
                : listed;
        List<Root> tables = List.of(
                Root.ofHookedData("ECL's cl_core", core.get().range()),
                Root.ofHookedData("ECL's symbols", table.get().range()));
        return environments.stream()
                .flatMap(environment -> EclLayout.of(collector.memory(), environment).stream())
                .findFirst()
                .map(layout -> explain(collector, layout, environments, tables));
    }

    /** A build without threads has one. Otherwise cl_core has a vector of processes, each of which may have one. */
    private static List<Long> environments(Collector collector, Symbols symbols, Range core) {
        Memory memory = collector.memory();
        Heap heap = collector.heap();
        Set<Long> found = new LinkedHashSet<>();
        memory.forEachWord(core, (_, vector) -> {
            long first = hasTag(heap, vector, VECTOR_TAG) ? memory.wordOr(vector + VECTOR_ELEMENTS, 0) : 0;
            Range room = heap.cellAt(first) < 0 ? Range.EMPTY : heap.range(heap.cellAt(first));
            memory.forEachWord(
                    Range.ofLength(first, memory.wordOr(vector + VECTOR_LENGTH, 0) * Long.BYTES)
                            .intersection(room),
                    (_, process) -> {
                        found.add(
                                hasTag(heap, process, PROCESS_TAG)
                                        ? memory.wordOr(process + PROCESS_ENVIRONMENT, 0)
                                        : 0);
                    });
        });
        symbols.named("cl_env_p").ifPresent(pointer -> found.add(memory.wordOr(pointer.start(), 0)));
        return found.stream()
                .filter(environment -> memory.mappingAt(environment) != null)
                .toList();
    }

    private static boolean hasTag(Heap heap, long object, int tag) {
        int cell = heap.cellStartingAt(object);
        return cell >= 0 && (heap.word(cell, 0) & 0xFF) == tag;
    }

    private static Collector explain(
            Collector collector, EclLayout layout, List<Long> environments, List<Root> tables) {
        Memory memory = collector.memory();
        List<Root> roots = new ArrayList<>(tables);
        List<Range> unused = new ArrayList<>();
        for (long environment : environments) {
            roots.add(
                    Root.of(RootKind.HOOK, "an ECL thread's environment", Range.ofLength(environment, layout.bytes())));
            for (EclLayout.Stack stack : layout.stacks()) {
                Range used = stack.inUse(memory, environment);
                if (used.start() != 0) {
                    roots.add(Root.of(RootKind.HOOK, "an ECL thread's " + stack.name() + " stack", used));
                    unused.addAll(collector.territory().sections().gapsIn(stack.whole(memory, environment)));
                }
            }
            long length = environment + layout.threadBindings();
            if (layout.threadBindings() != 0 && memory.wordOr(length + Long.BYTES, 0) != 0) {
                roots.add(Root.of(
                        RootKind.HOOK,
                        "an ECL thread's bindings",
                        Range.ofLength(memory.word(length + Long.BYTES), memory.wordOr(length, 0) * Long.BYTES)));
            }
        }
        unused.addAll(unlistedEnvironments(collector, layout, environments));
        RangeSet starts = new RangeSet(roots.stream()
                .map(root -> Range.ofLength(root.range().start(), 1))
                .toList());
        return collector
                .with(collector.rootSet().withHookPushing(roots))
                .withStacks(unused)
                .in("ECL", new Tags(collector.heap(), starts));
    }

    /** A thread that is starting or ending has an environment, in a page of its own, that it does not use. */
    private static List<Range> unlistedEnvironments(Collector collector, EclLayout layout, List<Long> listed) {
        return pages(collector)
                .filter(page ->
                        hasTag(collector.heap(), collector.memory().wordOr(page + layout.process(), 0), PROCESS_TAG)
                                && !listed.contains(page))
                .mapToObj(page -> Range.ofLength(page, layout.bytes()))
                .toList();
    }

    /** The anonymous ones outside the heap. */
    private static LongStream pages(Collector collector) {
        return collector.memory().mappings().stream()
                .filter(mapping -> mapping.path() == null && mapping.hasBytes())
                .flatMap(mapping -> collector.territory().sections().gapsIn(mapping.range()).stream())
                .flatMapToLong(part -> LongStream.iterate(
                        Addresses.alignUp(part.start(), PAGE), page -> page < part.end(), page -> page + PAGE));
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
        public boolean hasVariables() {
            return true;
        }

        @Override
        public String variable(int cell) {
            if (!type(cell).equals("symbol") || heap.cellAt(heap.word(cell, SYMBOL_VALUE)) < 0) {
                return "";
            }
            long name = heap.word(cell, SYMBOL_NAME);
            long length = heap.memory().wordOr(name + TEXT_LENGTH, 0);
            long text = heap.memory().wordOr(name + VECTOR_ELEMENTS, 0);
            return hasTag(heap, name, BASE_STRING_TAG)
                            && length <= LONGEST_NAME
                            && heap.memory().has(text, length)
                    ? new String(heap.memory().bytes(text, (int) length), StandardCharsets.ISO_8859_1)
                    : "";
        }

        @Override
        public String type(int cell) {
            if (heap.size(cell) == 2 * Long.BYTES && heap.scanLength(cell) != 0) {
                return "cons";
            }
            long header = heap.word(cell, 0);
            // In 24.5 a short vector has its elements after it, in one cell, whose link is overwritten only in part.
            boolean isCompact = heap.scanLength(cell) == 0
                    && heap.size(cell) > COMPACT
                    && heap.word(cell, VECTOR_ELEMENTS) == heap.address(cell) + COMPACT;
            return switch (isCompact ? (int) header & 0xFF : header >>> 32 == 0 ? (int) header & 0xFFFF : 0) {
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
