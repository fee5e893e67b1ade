package dev.gclens.analyzer.dangling;

import dev.gclens.analyzer.grading.Draft;
import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.marking.DeadWrappers;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Addresses;
import dev.gclens.model.finalization.Finalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Finds live pointers to malloc chunks that the finalizer of a dead object is about to free. */
public record FinalizedTargets(Subject subject, Reachability reachability, Severities severities) {
    /** C's, and C++'s delete without and with a size. */
    private static final List<String> RELEASES = List.of("free", "_ZdlPv", "_ZdlPvm");

    /** The {@code chunksInUse} are those that the program reaches. */
    public List<Finding> find(BitSet chunksInUse) {
        Map<Integer, Finalizer> doomed = doomedAmong(chunksInUse);
        Map<String, Word> byName = new LinkedHashMap<>();
        if (!doomed.isEmpty()) {
            subject.types().forEachPointer(_ -> true, (slot, value, proven) -> {
                int cell = subject.heap().cellAt(slot);
                boolean isLive = cell < 0
                        ? !doomed.containsKey(subject.malloc().chunkAt(slot))
                        : reachability.anchored().contains(cell);
                if (proven
                        && isLive
                        && doomed.containsKey(subject.malloc().chunkAt(value))
                        && !subject.types().countsReferences(value)) {
                    byName.putIfAbsent(subject.names().steady(Word.at(slot, value)), Word.at(slot, value));
                }
            });
        }
        return byName.entrySet().stream()
                .map(entry -> finding(
                        entry.getKey(),
                        entry.getValue(),
                        Objects.requireNonNull(doomed.get(
                                subject.malloc().chunkAt(entry.getValue().value())))))
                .toList();
    }

    /** Whether types could show such a pointer. */
    public boolean hasCandidates(BitSet chunksInUse) {
        return !doomedAmong(chunksInUse).isEmpty();
    }

    /** An object with two chunks may own one and borrow the other. */
    private Map<Integer, Finalizer> doomedAmong(BitSet chunksInUse) {
        Map<Integer, Finalizer> doomed = new HashMap<>();
        Map<Long, Boolean> frees = new HashMap<>();
        for (Finalizer finalizer : DeadWrappers.of(subject, reachability)) {
            List<Long> held = new ArrayList<>();
            subject.memory()
                    .forEachWordIn(
                            subject.body(finalizer.cell()),
                            subject.malloc().extent().bounds(),
                            (_, value) -> held.add(value));
            held.removeIf(value -> subject.malloc().chunkAt(value) < 0);
            int chunk = held.size() == 1 ? subject.malloc().chunkAt(held.getFirst()) : -1;
            if (chunk >= 0
                    && chunksInUse.get(chunk)
                    && frees.computeIfAbsent(
                            finalizer.function(),
                            function -> RELEASES.stream()
                                    .anyMatch(name -> subject.symbols().calls(function, name)))) {
                doomed.put(chunk, finalizer);
            }
        }
        return doomed;
    }

    private Finding finding(String name, Word word, Finalizer finalizer) {
        long wrapper = subject.heap().address(finalizer.cell());
        String function = subject.symbols().describe(finalizer.function());
        boolean isLocal = subject.map().is(word.address(), Area.Use.STACK);
        Draft draft = new Draft(
                Rule.DANGLING_POINTER,
                Cause.FINALIZED,
                isLocal ? Proof.OPEN : Proof.LIKELY,
                "pointer-type",
                new Tally(1, subject.malloc().size(subject.malloc().chunkAt(word.value()))),
                name,
                "the program holds a pointer to memory that the finalizer " + function + " is about to free",
                "The chunk belongs to the object at " + Addresses.hex(wrapper) + " ("
                        + subject.names().object(finalizer.cell())
                        + "). Nothing keeps that any more, and its finalizer calls free. A pointer to the chunk does not keep its owner.",
                isLocal
                        ? "call GC_reachable_here on the owner after the chunk's last use"
                        : "keep a pointer to the owner, the object that " + function
                                + " finalizes, for as long as this one is in use");
        return draft.at(Trail.of(List.of(word)), "a finalizer frees this", List.of(wrapper), subject, severities);
    }
}
