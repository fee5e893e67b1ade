package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.HeldWord;
import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.evidence.Ruling;
import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Fingerprint;
import dev.gclens.analyzer.subject.Trail;
import java.util.List;
import java.util.stream.Stream;

/**
 * One mistake: the holders that are one container, or records of one kind.
 *
 * @param accusations the best example first
 * @param trail the way to the {@code example}, a word of the first
 */
public record Loss(
        List<Accusation> accusations, HeldWord example, Trail trail, Fingerprint fingerprint, Finding.Owner owner) {
    /** This many alike holders are no accident. */
    static final int MANY = 8;

    Ruling ruling() {
        return accusations.getFirst().ruling();
    }

    Cause cause() {
        return ruling().holder().cause();
    }

    Stream<HeldWord> words() {
        return accusations.stream().flatMap(accusation -> accusation.ruling().words().stream());
    }

    boolean isDangling() {
        return areDangling(accusations);
    }

    /** Whether a rule supports it, and more speaks against its objects than that a stack word might be a leftover. */
    boolean isSupported() {
        return ruling().outcome() == Ruling.Outcome.SUPPORTED && (example.target() == Target.LOST || isDangling());
    }

    static boolean areDangling(List<Accusation> accusations) {
        List<Ruling> stale = accusations.stream()
                .map(Accusation::ruling)
                .filter(ruling -> ruling.outcome() == Ruling.Outcome.SUPPORTED && ruling.stale() > 0)
                .toList();
        return stale.stream()
                .anyMatch(ruling -> ruling.isDangling()
                        || (stale.size() >= MANY && ruling.holder().fill() != Holder.Fill.FRAMES));
    }
}
