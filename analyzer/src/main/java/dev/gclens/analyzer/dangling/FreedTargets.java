package dev.gclens.analyzer.dangling;

import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.evidence.Targets;
import dev.gclens.analyzer.grading.Draft;
import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Origin;
import dev.gclens.analyzer.types.Role;
import dev.gclens.model.Census;
import dev.gclens.model.Vitals;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the variables and fields that point to what {@code GC_free} or {@code GC_realloc} has released. */
public record FreedTargets(Subject subject, Reachability reachability, Severities severities) {
    public List<Finding> find() {
        Census.Frees frees = subject.census().frees();
        if (frees.bytes() == 0 || subject.collector().vitals().phase() != Vitals.Phase.IDLE) {
            return List.of();
        }
        Targets targets = new Targets(subject.collector(), reachability);
        Map<String, List<Word>> byName = new LinkedHashMap<>();
        subject.types().forEachPointer(_ -> true, (slot, value, proven) -> {
            if (proven && targets.of(value) == Target.FREE && targets.isFreedByHand(value) && isInUse(slot)) {
                byName.computeIfAbsent(subject.names().steady(Word.at(slot, value)), _ -> new ArrayList<>())
                        .add(Word.at(slot, value));
            }
        });
        return byName.entrySet().stream()
                .map(entry -> finding(entry.getKey(), entry.getValue(), targets))
                .toList();
    }

    /**
     * Programs leave a pointer behind when they free its target: in a local, in a record that only a local leads to, or
     * beside a length of zero.
     */
    private boolean isInUse(long slot) {
        int cell = subject.heap().cellAt(slot);
        boolean isLive = cell < 0
                ? subject.map().is(slot, Area.Use.STATIC_DATA)
                : reachability.anchored().contains(cell);
        return isLive
                && subject.types()
                        .wordAt(slot)
                        .filter(word -> word.role() == Role.POINTER
                                && !word.released()
                                && word.origin().kind() != Origin.Kind.LOCAL)
                        .isPresent()
                && subject.types()
                        .wordAt(slot + subject.wordSize())
                        .filter(next -> next.role() != Role.POINTER
                                && subject.memory().wordOr(slot + subject.wordSize(), 0) == 0
                                && next.object().contains(slot))
                        .isEmpty();
    }

    private Finding finding(String name, List<Word> words, Targets targets) {
        List<Long> distinct = words.stream().map(Word::value).distinct().toList();
        Draft draft = new Draft(
                Rule.DANGLING_POINTER,
                Cause.FREED,
                Proof.LIKELY,
                "pointer-type",
                new Tally(
                        distinct.size(),
                        distinct.stream().mapToLong(targets::size).sum()),
                name,
                "the program holds " + Quantities.count(words.size(), "pointer")
                        + " to memory that GC_free or GC_realloc has released",
                "The word is a pointer by its type, and its target is on a free list, from which the next allocation takes it. GC_realloc frees the old object whenever it moves one.",
                "keep an offset in place of the pointer, clear the pointer, or leave the old object to the collector by copying it into a new one");
        return draft.at(Trail.of(List.of(words.getFirst())), "this has been freed", distinct, subject, severities);
    }
}
