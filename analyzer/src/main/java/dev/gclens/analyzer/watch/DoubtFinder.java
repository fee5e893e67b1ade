package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.evidence.HeldWord;
import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.evidence.Pattern;
import dev.gclens.analyzer.evidence.Ruling;
import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.result.Confidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.trace.WatchedOwner;
import dev.gclens.image.trace.WatchedWord;
import dev.gclens.model.Family;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Takes note of the rulings of one check, for what the tracer is to do about them. */
final class DoubtFinder {
    private static final int MAX_OPEN = 64;
    private static final Comparator<Ruling> BY_PROMISE = Comparator.comparing(DoubtFinder::isLongShot)
            .thenComparing(Ruling::outcome)
            .thenComparingInt(ruling -> -ruling.words().size());

    private final Subject subject;
    private final Predicate<HeldWord> wasKept;
    private final Map<Long, Ruling> supported = new HashMap<>();
    private final List<JudgedHolders.Judged> judged = new ArrayList<>();
    private final PriorityQueue<Ruling> open = new PriorityQueue<>(BY_PROMISE.reversed());

    DoubtFinder(Subject subject, Predicate<HeldWord> wasKept) {
        this.subject = subject;
        this.wasKept = wasKept;
    }

    static boolean wasFollowed(Finding finding) {
        return finding.evidence().contains(Ruling.FOLLOWED);
    }

    void hear(Ruling ruling) {
        if (ruling.outcome() == Ruling.Outcome.SUPPORTED) {
            supported.put(ruling.words().getFirst().address(), ruling);
        }
        long count = subject.observed().isAtEndOfMarking() ? passedOver(ruling).count() : 0;
        if (count > 0) {
            judged.add(remembered(ruling, count));
            open.add(ruling);
            if (open.size() > MAX_OPEN) {
                open.remove();
            }
        }
    }

    /** Whether the program has let go of a finding's objects, or has taken its holder out of the roots. */
    boolean wasDropped(Finding finding) {
        return (subject.collector().family() instanceof Family.Bdwgc bdwgc
                        && bdwgc.everAdded().contains(finding.holder().address()))
                || rulingsOf(finding)
                        .flatMap(ruling -> ruling.words().stream())
                        .filter(HeldWord::isAtFault)
                        .anyMatch(wasKept);
    }

    /** The holders that had a word which the collection passed over, and that the rules did not refute outright. */
    JudgedHolders judged(List<Finding> findings) {
        return new JudgedHolders(judged, reportedStarts(findings), collectorCode());
    }

    private Set<Long> reportedStarts(List<Finding> findings) {
        return errors(findings)
                .flatMap(this::rulingsOf)
                .map(ruling -> ruling.holder().range().start())
                .collect(Collectors.toSet());
    }

    private JudgedHolders.Judged remembered(Ruling ruling, long count) {
        Range range = ruling.holder().range();
        Area area = subject.map().at(range.start());
        if (ruling.isLeftToOwnMarking() && area != null && !subject.hasTypes()) {
            // Nothing but use could convict any word there.
            return new JudgedHolders.Judged(area.range(), count, 0, 0);
        }
        boolean isVariable = subject.map().is(range.start(), Area.Use.STATIC_DATA)
                || subject.map().is(range.start(), Area.Use.THREAD_LOCAL);
        boolean isCell = subject.heap().cellAt(range.start()) >= 0;
        long anchor = isVariable || isCell ? 0 : ruling.words().getFirst().address();
        return new JudgedHolders.Judged(range, count, anchor, subject.memory().wordOr(anchor, 0));
    }

    private RangeSet collectorCode() {
        return new RangeSet(subject.calls().library().stream()
                .flatMap(library -> library.segments().stream())
                .map(LoadedModule.Segment::range)
                .toList());
    }

    /** First the errors that use could overturn, then the holders that it could convict, the most promising first. */
    List<HolderInDoubt> doubts(List<Finding> findings, Predicate<Finding> wasNeverKept) {
        List<HolderInDoubt> doubts = new ArrayList<>();
        errors(findings).forEach(error -> {
            boolean wasDropped = !wasNeverKept.test(error) && wasDropped(error);
            if (wasDropped
                    || (error.confidence() != Confidence.CERTAIN
                            && error.holder().words().size() == 1)) {
                doubts.add(doubt(rulingsOf(error).toList(), Optional.of(error), wasDropped, false));
            }
        });
        Set<Long> reported = reportedStarts(findings);
        open.stream()
                .filter(ruling -> !reported.contains(ruling.holder().range().start()))
                .sorted(BY_PROMISE)
                .forEach(ruling -> doubts.add(doubt(List.of(ruling), Optional.empty(), false, isLongShot(ruling))));
        doubts.removeIf(doubt -> doubt.words().isEmpty());
        return doubts;
    }

    private static boolean isLongShot(Ruling ruling) {
        return ruling.outcome() == Ruling.Outcome.REFUTED
                && ruling.words().stream().noneMatch(HeldWord::isDeclaredNumber);
    }

    private static Stream<Finding> errors(List<Finding> findings) {
        return findings.stream().filter(finding -> finding.severity() == Severity.ERROR);
    }

    private Stream<Ruling> rulingsOf(Finding finding) {
        return finding.holder().words().keySet().stream()
                .sorted()
                .flatMap(word -> Stream.ofNullable(supported.get(word)));
    }

    /** The words that point to an object which the collection has left unmarked. */
    private Stream<HeldWord> passedOver(Ruling ruling) {
        return subject.collector().family() instanceof Family.Bdwgc bdwgc && subject.wordSize() == Long.BYTES
                ? ruling.words().stream()
                        .filter(word -> word.target() == Target.LOST
                                && word.exact()
                                && word.address() != 0
                                && word.address() % Long.BYTES == 0
                                && !bdwgc.storedMarks().contains(cellOf(word)))
                : Stream.empty();
    }

    private HolderInDoubt doubt(
            List<Ruling> rulings, Optional<Finding> accusation, boolean wasDropped, boolean isLongShot) {
        RangeSet collector = collectorCode();
        List<HeldWord> words = rulings.stream().flatMap(this::passedOver).toList();
        List<WatchedWord> watched = words.stream()
                .map(word -> new WatchedWord(
                        word.address(),
                        subject.memory().word(word.address()),
                        subject.heap().range(cellOf(word)),
                        collector))
                .toList();
        boolean isContainer = words.size() >= Pattern.CONTAINER;
        return new HolderInDoubt(
                isContainer ? subject.names().word(words.getFirst().word()) : "",
                watched,
                words.size() > UseWatch.REGISTERS && rulings.size() == 1 && !isLongShot
                        ? owner(rulings.getFirst().holder(), watched)
                        : Optional.empty(),
                accusation,
                wasDropped,
                isLongShot);
    }

    private Optional<WatchedOwner> owner(Holder holder, List<WatchedWord> words) {
        Word referrer = holder.referrer();
        long address = referrer != null ? referrer.address() : 0;
        long value = subject.memory().wordOr(address, 0);
        // In a mapping the holder is only the run of pointers, which may begin after the container does.
        Range container = new Range(
                Math.min(value, holder.range().start()), holder.range().end());
        return value == 0 || address % Long.BYTES != 0
                ? Optional.empty()
                : Optional.of(new WatchedOwner(address, container, words));
    }

    private int cellOf(HeldWord word) {
        return subject.heap().cellAt(subject.collector().pointers().mask().apply(word.value()));
    }
}
