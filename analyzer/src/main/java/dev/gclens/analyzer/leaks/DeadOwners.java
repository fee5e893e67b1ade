package dev.gclens.analyzer.leaks;

import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Kind;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedSet;

/** Finds the collected objects that owned leaked chunks. Their cells keep their words until they are swept. */
record DeadOwners(Subject subject, CellSet kept) {
    /** Cells of one kind and size, and a word's place in them. */
    private record Field(Kind kind, long size, long offset) {}

    /** A sentence on the commonest owner of these chunks, if any is left. */
    Optional<String> describe(BitSet chunks) {
        Map<Field, Long> counts = new HashMap<>();
        Map<Field, Integer> examples = new HashMap<>();
        subject.heap()
                .allCells()
                .removeAll(kept)
                .forEach(cell -> subject.memory().forEachWord(subject.body(cell), (slot, value) -> {
                    int chunk = subject.malloc().chunkAt(value);
                    if (chunk >= 0 && chunks.get(chunk) && subject.malloc().start(chunk) == value) {
                        counts.merge(fieldAt(cell, slot), 1L, Long::sum);
                        examples.putIfAbsent(fieldAt(cell, slot), cell);
                    }
                }));
        return counts.entrySet().stream()
                .max(Map.Entry.<Field, Long>comparingByValue()
                        .thenComparing(entry -> examples.getOrDefault(entry.getKey(), 0)))
                .map(most -> "Dead objects (" + subject.names().object(examples.getOrDefault(most.getKey(), 0))
                        + ") still point to " + Quantities.count(most.getValue()) + " of them, at offset "
                        + most.getKey().offset + liveTwin(most.getKey()) + ".");
    }

    /** Debug information names only what a variable leads to, so a live object of the same form must lend its name. */
    private String liveTwin(Field field) {
        SequencedSet<String> types = new LinkedHashSet<>();
        kept.forEach(cell -> {
            long slot = subject.heap().address(cell) + field.offset;
            if (types.size() < 2
                    && fieldAt(cell, slot).equals(field)
                    && subject.malloc().chunkAt(subject.memory().wordOr(slot, 0)) >= 0) {
                types.add(subject.names().type(cell));
                types.remove("");
            }
        });
        return types.size() == 1 ? ", as a live " + types.getFirst() + " does to its own" : "";
    }

    private Field fieldAt(int cell, long slot) {
        return new Field(
                subject.heap().kind(cell),
                subject.heap().size(cell),
                slot - subject.heap().address(cell));
    }
}
