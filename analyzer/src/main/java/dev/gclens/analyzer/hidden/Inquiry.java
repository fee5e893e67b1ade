package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.HeldWord;
import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.evidence.Judge;
import dev.gclens.analyzer.evidence.Lack;
import dev.gclens.analyzer.evidence.Referrers;
import dev.gclens.analyzer.evidence.Ruling;
import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.evidence.Targets;
import dev.gclens.analyzer.marking.Doubts;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.marking.Survey;
import dev.gclens.analyzer.result.Decision;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Has each holder judged that the program can reach. What a lost object holds is in use too, and may lead to more. */
public final class Inquiry {
    private final Subject subject;
    private final Reachability reachability;
    private final CellSet withUnseenAddresses;
    private final Targets targets;
    private final Reach reach;
    private final Referrers referrers;
    private final Search search;
    private final Judge judge;
    private final Ways ways;
    private final Marker inUse;
    private final Map<Integer, Holder> reachedThrough = new HashMap<>();
    private final Map<Evidence, Long> decisions = new LinkedHashMap<>();
    private final List<Accusation> accusations = new ArrayList<>();

    private final Set<Lack> lacks = EnumSet.noneOf(Lack.class);

    public Inquiry(Subject subject, Survey survey, Doubts doubts, Reachability reachability, Paths paths) {
        this.subject = subject;
        this.reachability = reachability;
        this.withUnseenAddresses = survey.withUnseenAddresses();
        this.targets = new Targets(subject.collector(), reachability);
        this.reach = new Reach(subject);
        this.referrers =
                new Referrers(subject.collector(), subject.malloc(), reachability.presumed(), withUnseenAddresses);
        this.search = subject.declarations()
                .<Search>map(stated -> new StatedSearch(subject, stated, targets))
                .orElseGet(() -> new HolderSearch(subject, doubts, targets, reach));
        this.judge = new Judge(subject, targets, referrers);
        this.ways = new Ways(reach, paths);
        this.inUse = subject.collector().markerAfter(reachability.presumed());
    }

    /** Once only. The listener hears of each ruling, also of those that clear a holder. */
    public HiddenPointers run(Consumer<Ruling> listener) {
        search.readRoots();
        // A guess must neither hide a holder nor accuse one, so what it doubts counts as alive.
        reachability
                .presumed()
                .copy()
                .removeAll(reachability.finalizing())
                .addAll(reachability.alive())
                .retainAll(withUnseenAddresses)
                .forEach(search::readCell);
        judgeAll(search.finish(), listener);
        judgeAll(search.ownerless(), listener);
        accusations.replaceAll(each -> new Accusation(judge.review(each.ruling()), each.referrer(), each.through()));
        List<Decision> counts = new ArrayList<>();
        decisions.forEach((evidence, holders) -> counts.add(new Decision(evidence, holders)));
        return new HiddenPointers(
                new Mistakes(subject, targets, referrers, ways).among(accusations), counts, reach.liveChunks(), lacks);
    }

    private void judgeAll(List<Holder> first, Consumer<Ruling> listener) {
        for (List<Holder> holders = first; !holders.isEmpty(); holders = search.finish()) {
            for (Holder holder : holders) {
                judge.rule(holder).ifPresent(ruling -> listener.accept(note(ruling)));
            }
        }
    }

    /** Gives the ruling, with the word that points to its holder if that is a cell and is accused. */
    private Ruling note(Ruling ruling) {
        Ruling.Outcome outcome = ruling.outcome();
        boolean isSupported = outcome == Ruling.Outcome.SUPPORTED;
        // A lone word whose target is gone is reported only if its type proves it.
        boolean isSettled = isSupported
                && ruling.count(Target.STACK_HELD) == 0
                && (ruling.isDangling() || ruling.count(Target.LOST) > 0);
        if (outcome != Ruling.Outcome.REFUTED && !isSettled) {
            lacks.add(Lack.TYPES);
            lacks.addAll(ruling.lacks());
        }
        if (outcome != Ruling.Outcome.OPEN) {
            decisions.merge(ruling.evidence().getFirst(), 1L, Long::sum);
        }
        Holder holder = ruling.holder();

        Word referrer = holder.referrer();
        if (isSupported || (outcome == Ruling.Outcome.OPEN && ruling.count(Target.LOST) > 0)) {
            long start = referrer == null
                    ? holder.range().start()
                    : reach.origin(referrer).address();
            referrer = referrer == null ? referrerOfCell(holder) : referrer;
            accusations.add(new Accusation(
                    ruling, referrer, reachedThrough.get(subject.heap().cellAt(start))));
        }
        // What a dangling pointer now points to is no longer the program's object, and holds nothing for it.
        if (isSupported && !ruling.isDangling()) {
            follow(ruling);
        }
        return ruling.ownedBy(referrer);
    }

    private @Nullable Word referrerOfCell(Holder holder) {
        long slot = subject.heap().cellAt(holder.range().start()) < 0
                ? 0
                : referrers.of(holder.range().start());
        return slot == 0 ? null : Word.at(slot, subject.memory().word(slot));
    }

    private void follow(Ruling ruling) {
        for (HeldWord word : ruling.words()) {
            inUse.mark(word.target() == Target.LOST ? targets.cell(word.value()) : -1);
        }
        inUse.drain((group, cells) -> CellSet.forEach(group, cells & withUnseenAddresses.bits(group), cell -> {
            reachedThrough.put(cell, ruling.holder());
            search.readCell(cell);
        }));
    }
}
