package dev.gclens.model.bdwgc;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.symbol.CodeReferences;
import dev.gclens.image.symbol.Symbols;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Finds GC_push_other_roots without symbols, from the module's file and its code. */
record StrippedHook(Tables tables, Symbols symbols, LoadedModule module) {
    /** For a function whose length is not known. */
    private static final int REACH = 512;

    /** The client's hook, or 0 if there is none. Absent if the snapshot does not show that. */
    OptionalLong find(Optional<ThreadTable> threads) {
        if (module.file() == null) {
            boolean mayHaveOne = tables.variables().stream()
                    .anyMatch(range -> tables.memory().anyWord(range, tables.image()::isCode));
            return mayHaveOne ? OptionalLong.empty() : OptionalLong.of(0);
        }
        Map<Long, Long> initial = symbols.initialPointers(module, new RangeSet(tables.variables()));
        Optional<Map.Entry<Long, Long>> variable =
                threads.flatMap(table -> pushingStacks(initial, table.table().start()));
        if (variable.isEmpty()) {
            return calledWithRoots(initial);
        }
        long current = tables.field(variable.get().getKey(), 0);
        return OptionalLong.of(current == variable.get().getValue() ? 0 : current);
    }

    /** With threads, the variable starts out as a function that uses their table, or that only calls one which does. */
    private Optional<Map.Entry<Long, Long>> pushingStacks(Map<Long, Long> initial, long threadTable) {
        return initial.entrySet().stream()
                .filter(variable -> tables.image().isCode(variable.getValue())
                        && mentionedBy(variable.getValue()).contains(threadTable))
                .min(Map.Entry.comparingByKey());
    }

    /** Otherwise it is a function that was stored later, in a variable that the code which pushes the roots names. */
    private OptionalLong calledWithRoots(Map<Long, Long> initial) {
        Map<Long, Long> stored = new HashMap<>();
        for (Range range : tables.variables()) {
            tables.memory().forEachWord(range, (slot, value) -> {
                if (tables.image().isCode(value) && value != initial.getOrDefault(slot, 0L) && !usesArrays(value)) {
                    stored.put(slot, value);
                }
            });
        }
        if (!stored.isEmpty()) {
            for (LoadedModule.Segment segment : module.segments()) {
                if (segment.executable()
                        && !tables.memory()
                                .has(segment.range().start(), segment.range().length())) {
                    return OptionalLong.empty();
                }
                if (segment.executable()) {
                    for (CodeReferences.Reference reference :
                            CodeReferences.to(tables.image(), segment.range(), stored::containsKey)) {
                        Range function = symbols.functionAt(reference.site())
                                .orElse(new Range(reference.site() - REACH, reference.site()));
                        Set<Long> mentioned = CodeReferences.in(tables.image(), function);
                        if (mentioned.stream().anyMatch(tables.arrays().extent()::contains)
                                && mentioned.stream().anyMatch(tables.kinds().extent()::contains)) {
                            return OptionalLong.of(stored.getOrDefault(reference.address(), 0L));
                        }
                    }
                }
            }
        }
        return OptionalLong.of(0);
    }

    /** As the callbacks do that the collector itself stores. */
    private boolean usesArrays(long function) {
        return symbols.functionAt(function).isPresent()
                && mentionedBy(function).stream().anyMatch(tables.arrays().extent()::contains);
    }

    private Set<Long> mentionedBy(long function) {
        return symbols.mentionedThrough(symbols.functionAt(function).orElse(Range.ofLength(function, REACH)));
    }
}
