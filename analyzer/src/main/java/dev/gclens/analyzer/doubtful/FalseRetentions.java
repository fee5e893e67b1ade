package dev.gclens.analyzer.doubtful;

import dev.gclens.analyzer.marking.DoubtfulWords;
import dev.gclens.analyzer.marking.Fingerprints;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Stages;
import dev.gclens.analyzer.marking.Stake;
import dev.gclens.analyzer.marking.Suspicion;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Confidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Steps;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.model.mark.Marker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/** Lets each group of doubtful words claim what it alone keeps. */
public final class FalseRetentions {
    private static final long WARNING_BYTES = 64 << 10;
    private static final long ERROR_BYTES = 1 << 20;

    /** Every conservative heap has a stray word or two. Less than this is reported only if a type proves it. */
    private static final long NOTICEABLE_BYTES = 1 << 10;

    private final Stages stages;
    private final Subject subject;
    private final Marker marker;
    private final Paths paths;
    private final OptionalLong limit;
    private final long reachableBytes;

    /** Any retention over {@code limit} is an error. */
    public FalseRetentions(Stages stages, Marker marker, Paths paths, OptionalLong limit, long reachableBytes) {
        this.stages = stages;
        this.subject = stages.subject();
        this.marker = marker;
        this.paths = paths;
        this.limit = limit;
        this.reachableBytes = reachableBytes;
    }

    /** Among the words under the {@code wanted} suspicions, those that the user can mend claim first. */
    public List<Finding> find(Predicate<Suspicion> wanted) {
        List<DoubtfulWords> groups = new ArrayList<>(stages.doubtful());
        groups.sort(
                Comparator.comparing((DoubtfulWords words) -> words.suspicion().cause())
                        .thenComparing(words -> words.suspicion().confidence()));
        List<Finding> findings = new ArrayList<>();
        for (DoubtfulWords words : groups) {
            if (wanted.test(words.suspicion())) {
                claim(words).ifPresent(findings::add);
            }
        }
        return findings;
    }

    private Optional<Finding> claim(DoubtfulWords words) {
        Stake stake = new Stake(subject.collector());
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
                || words.suspicion().confidence() == Confidence.CERTAIN
                || bytes > limit.orElse(bytes);
        return worst >= 0 && noticeable ? Optional.of(finding(words, worst, count, stake)) : Optional.empty();
    }

    private Finding finding(DoubtfulWords words, int worst, int count, Stake stake) {
        Suspicion suspicion = words.suspicion();
        Word word = words.word(worst, subject.memory());
        boolean unknowable = stages.prediction().isBlind();
        Confidence confidence = unknowable ? Confidence.POSSIBLE : suspicion.confidence();
        Trail trail = paths.to(word);
        List<Step> path = new ArrayList<>(Steps.of(subject, trail));
        Steps.blame(path, path.size() - 1, Step.Link.DOUBTFUL, "this is not a reference");
        Tally tally = stake.tally();
        String others = count > 1 ? " It is one of " + Quantities.count(count) + " such words." : "";
        return new Finding(
                Rule.FALSE_RETENTION,
                suspicion.cause(),
                severity(suspicion.cause(), confidence, tally.bytes(), unknowable),
                confidence,
                tally,
                Fingerprints.of(
                        suspicion.cause(), subject.names().anchor(trail.words().getFirst()), words.anchor()),
                tally
                        + (suspicion.confidence() == Confidence.POSSIBLE
                                ? " may be"
                                : tally.objects() == 1 ? " is" : " are")
                        + " kept only by "
                        + (count > 1 ? "words that are not references" : "a word that is not a reference"),
                suspicion.evidence() + others,
                fix(suspicion.cause()),
                new Finding.Holder(
                        word.address(),
                        subject.names().word(word),
                        subject.names().location(word).orElse(null)),
                stake.examples(),
                path);
    }

    private Severity severity(Cause cause, Confidence confidence, long bytes, boolean unknowable) {
        if (bytes > limit.orElse(Long.MAX_VALUE) && !unknowable) {
            return Severity.ERROR;
        }
        if (cause == Cause.STALE_STACK || cause == Cause.RUNTIME_INTERNAL || bytes < WARNING_BYTES) {
            return Severity.NOTE;
        }
        return confidence == Confidence.CERTAIN && bytes > ERROR_BYTES && bytes > reachableBytes / 10
                ? Severity.ERROR
                : Severity.WARNING;
    }

    private static String fix(Cause cause) {
        return switch (cause) {
            case NON_POINTER_DATA ->
                "keep numbers and text in memory from GC_MALLOC_ATOMIC, or leave them out with a typed descriptor or GC_exclude_static_roots";
            case SPARE_CAPACITY -> "set a slot to null when its element is removed, or shrink the buffer to its length";
            case STALE_STACK ->
                "initialise large local buffers, or clear a pointer before its function returns; unlinking a structure when it is dropped limits what one stale word keeps";
            default ->
                "unlink a long list when it is dropped, so that one stray word keeps one link and not all that follow";
        };
    }
}
