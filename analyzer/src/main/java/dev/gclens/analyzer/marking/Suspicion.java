package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.types.TypedWord;

/**
 * A reason to think that some scanned words are no references. If it is only a guess, the words still keep hidden holders alive.
 *
 * @param rule its name in reports
 * @param sentence why, for the report
 * @param holder the words' name in the source, which tells one mistake from another; empty without types
 */
public record Suspicion(String rule, Cause cause, Proof proof, String sentence, String holder) {
    Suspicion(String rule, Cause cause, Proof proof, String sentence) {
        this(rule, cause, proof, sentence, "");
    }

    Suspicion in(TypedWord word) {
        return new Suspicion(rule, cause, proof, sentence, Names.steady(word));
    }

    public Evidence evidence() {
        return new Evidence(rule, true);
    }

    /** For the step of a path that reads such a word. */
    public String remark() {
        return proof == Proof.GUESS ? "this may not be a reference" : "this is not a reference";
    }
}
