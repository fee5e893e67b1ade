package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Confidence;

/**
 * A reason to think that some scanned words are no references.
 *
 * @param evidence a sentence
 * @param isGuess whether the words may well be live; then they still keep hidden holders alive
 */
public record Suspicion(Cause cause, Confidence confidence, String evidence, boolean isGuess) {
    static Suspicion of(Cause cause, Confidence confidence, String evidence) {
        return new Suspicion(cause, confidence, evidence, false);
    }
}
