package dev.gclens.analyzer.doubtful;

import dev.gclens.analyzer.grading.Detector;
import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.marking.DoubtfulWords;
import dev.gclens.analyzer.marking.ObjectsAtStake;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.marking.Suspicion;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Fingerprint;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Steps;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Lets each group of doubtful words claim what it alone keeps. A finalizer excuses none: the word keeps that from running.
 *
 * @param causes those that this detector reports
 */
public record FalseRetentions(
        Subject subject, Reachability reachability, Paths paths, Severities severities, Set<Cause> causes)
        implements Detector {
    /** Every conservative heap has a stray word or two. Less than this is reported only if a type proves it. */
    private static final long NOTICEABLE_BYTES = 1 << 10;

    /** Words that may well be live claim first, and then those that the user can mend. */
    private static final Comparator<Suspicion> ORDER = Comparator.comparing(
                    (Suspicion suspicion) -> suspicion.proof() != Proof.GUESS)
            .thenComparing(Suspicion::cause)
            .thenComparing(Suspicion::proof);

    @Override
    public Detection detect(CellSet claimed) {
        Marker marker =
                subject.collector().markerAfter(reachability.trusted().copy().addAll(claimed));
        List<Finding> findings = reachability.doubtful().stream()
                .filter(words -> causes.contains(words.suspicion().cause()))
                .sorted(Comparator.comparing(DoubtfulWords::suspicion, ORDER))
                .flatMap(words -> claim(words, marker).stream())
                .toList();
        return new Detection(
                findings, marker.marks().removeAll(reachability.trusted()).addAll(claimed));
    }

    private Optional<Finding> claim(DoubtfulWords words, Marker marker) {
        ObjectsAtStake stake = new ObjectsAtStake(subject.collector());
        int worst = -1;
        long most = 0;
        int count = 0;
        for (int i = 0; i < words.size(); i++) {
            long before = stake.tally().bytes();
            count += stake.mark(marker, words.target(i)) ? 1 : 0;
            marker.drain(stake);
            if (stake.tally().bytes() - before > most) {
                most = stake.tally().bytes() - before;
                worst = i;
            }
        }
        long bytes = stake.tally().bytes();
        boolean noticeable = bytes >= NOTICEABLE_BYTES
                || words.suspicion().proof() == Proof.CERTAIN
                || bytes > severities.maxFalseRetention().orElse(bytes);
        return worst >= 0 && noticeable ? Optional.of(finding(words, worst, count, stake)) : Optional.empty();
    }

    private Finding finding(DoubtfulWords words, int worst, int count, ObjectsAtStake stake) {
        Suspicion suspicion = words.suspicion();
        Word word = words.word(worst, subject.memory());
        Proof proof = reachability.prediction().isBlind() ? Proof.GUESS : suspicion.proof();
        Trail trail = paths.to(word);
        List<Step> path = new ArrayList<>(Steps.of(subject, trail));
        Steps.blame(path, path.size() - 1, Step.Link.DOUBTFUL, suspicion.remark());
        Tally tally = stake.tally();
        String verb = !proof.isProved() ? " may be" : tally.objects() == 1 ? " is" : " are";
        return new Finding(
                Rule.FALSE_RETENTION,
                suspicion.cause(),
                severities.of(Rule.FALSE_RETENTION, suspicion.cause(), proof, tally),
                proof.confidence(),
                tally,
                fingerprint(words, word, trail),
                tally + verb + " kept only by "
                        + (count > 1 ? "words that are not references" : "a word that is not a reference"),
                suspicion.sentence() + (count > 1 ? " It is one of " + Quantities.count(count) + " such words." : ""),
                List.of(suspicion.evidence()),
                fix(suspicion),
                new Finding.Holder(
                        word.address(),
                        subject.names().word(word),
                        subject.names().location(word).orElse(null)),
                stake.examples(),
                path);
    }

    private Fingerprint fingerprint(DoubtfulWords words, Word word, Trail trail) {
        Cause cause = words.suspicion().cause();
        Fingerprint unnamed = Fingerprint.in(
                subject.image().program(),
                cause,
                subject.names().anchor(trail.words().getFirst()),
                subject.names().anchor(word));
        return word.typedBy(subject.types())
                .filter(_ -> cause != Cause.STALE_STACK)
                .map(typed ->
                        new Fingerprint(Fingerprint.hash(cause, "holder", Names.steady(typed)), unnamed.aliases()))
                .orElse(unnamed);
    }

    /** Either change would free live objects if the words were references after all. */
    private static String fix(Suspicion suspicion) {
        String check = suspicion.proof() == Proof.CERTAIN
                ? ""
                : "first make sure that the program never reads these words as pointers; then ";
        if (suspicion.proof() == Proof.GUESS) {
            return "change nothing on this evidence: see in the source, or with debug information (-g), whether the program still uses these words";
        }
        return switch (suspicion.cause()) {
            case NON_POINTER_DATA ->
                check
                        + "keep numbers and text apart from pointers, in memory from GC_MALLOC_ATOMIC, or leave them out with a typed descriptor or GC_exclude_static_roots";
            case SPARE_CAPACITY ->
                check + "set a slot to null when its element is removed, or shrink the buffer to its length";
            case WEAK_LINK ->
                "put the link in memory from GC_MALLOC_ATOMIC, or store GC_HIDE_POINTER of the address in it";
            case STALE_STACK ->
                "initialise large local buffers, or clear a pointer before its function returns; unlinking a structure when it is dropped limits what one stale word keeps";
            default ->
                "unlink a long list when it is dropped, so that one stray word keeps one link and not all that follow";
        };
    }
}
