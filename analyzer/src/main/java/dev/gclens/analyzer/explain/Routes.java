package dev.gclens.analyzer.explain;

import dev.gclens.analyzer.marking.Doubts;
import dev.gclens.analyzer.marking.OnlyReferrers;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.marking.Suspicion;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.subject.Steps;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Access;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.roots.Root;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The way that the collector takes to a cell or a word, with its doubtful words pointed out and explained in notes. */
final class Routes {
    private final Reachability reachability;
    private final Subject subject;
    private final Doubts doubts;
    private final Paths paths;
    private final Verdicts verdicts;

    Routes(Subject subject, Reachability reachability, Doubts doubts, OnlyReferrers onlyReferrers) {
        this.doubts = doubts;
        this.reachability = reachability;
        this.subject = subject;
        this.paths = Paths.fromGlobalsFirst(subject, doubts, onlyReferrers);
        this.verdicts = new Verdicts(subject, reachability);
    }

    void prepare(CellSet cells) {
        paths.prepare(cells);
    }

    /** Empty if no word leads to the cell. */
    List<Step> to(int cell, Remarks remarks) {
        return isMarked(cell)
                ? paths.to(cell).map(trail -> steps(trail, remarks)).orElse(List.of())
                : List.of();
    }

    /** Where the collector has no way to the word, it is the program's way, if the types know one. */
    List<Step> to(Word word, Remarks remarks) {
        int holder = subject.heap().cellAt(word.address());
        if (holder >= 0 && isMarked(holder)) {
            return steps(paths.to(word), remarks);
        }
        Trail alone = Trail.of(List.of(word));
        return blamed(Steps.of(subject, alone), holder < 0 ? alone.words() : List.of(), remarks);
    }

    private boolean isMarked(int cell) {
        CellState state = reachability.state(cell);
        return state != CellState.FREE && state != CellState.UNREACHABLE;
    }

    /**
     * The types may know another way to a word than the trail's. That must not hide a doubtful word of the trail, nor
     * lead through memory that the collector does not scan.
     */
    private List<Step> steps(Trail trail, Remarks remarks) {
        List<Word> words = trail.words();
        List<Step> steps = Steps.of(subject, trail, (typed, position) -> {
            List<Long> way = typed.steps().stream().map(Access::address).toList();
            return way.subList(0, way.size() - 1).stream()
                            .allMatch(slot ->
                                    slot == 0 || verdicts.unscanned(slot).isEmpty())
                    && words.subList(0, position).stream()
                            .allMatch(word -> suspicion(word) == null || way.contains(word.address()));
        });
        return blamed(steps, words, remarks);
    }

    private List<Step> blamed(List<Step> plain, List<Word> words, Remarks remarks) {
        List<Step> steps = new ArrayList<>(plain);
        Set<String> sentences = new LinkedHashSet<>();
        for (Word word : words) {
            Suspicion suspicion = suspicion(word);
            if (suspicion != null) {
                sentences.add(suspicion.sentence());
                remarks.evidence().add(suspicion.evidence());
                // A word in a folded run has no step of its own.
                IntStream.range(1, steps.size())
                        .filter(position -> steps.get(position).address() == word.address())
                        .findFirst()
                        .ifPresent(position -> Steps.blame(steps, position, Step.Link.DOUBTFUL, suspicion.remark()));
            }
        }
        remarks.notes().addAll(sentences);
        return steps;
    }

    private @Nullable Suspicion suspicion(Word word) {
        long target = subject.collector().pointers().resolveEagerly(word.value());
        int holder = subject.heap().cellAt(word.address());
        if (target < 0 || holder >= 0) {
            return target < 0 ? null : doubts.of(holder, word.address(), target);
        }
        Optional<Root> root = word.register() == null
                ? verdicts.rootAt(word.address())
                : subject.collector().roots().stream()
                        .filter(candidate -> word.equals(Word.of(candidate, 0, word.value())))
                        .findFirst();
        return root.map(found -> doubts.of(found, word.address(), target)).orElse(null);
    }
}
