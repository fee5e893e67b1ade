package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Role;
import dev.gclens.analyzer.types.TypedWord;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one word of a holder.
 *
 * @param exact whether it points to where an object begins, as a stray number seldom does
 * @param misfits whether its target cannot be the object that was stored, by its size
 * @param typed absent without debug information, and for a word that is not at fault
 */
public record HeldWord(
        Word word,
        Target target,
        boolean exact,
        boolean misfits,
        @Nullable TypedWord typed) {
    public long address() {
        return word.address();
    }

    public long value() {
        return word.value();
    }

    /** Whether a collection has already passed over the object that was stored. */
    public boolean isStale() {
        return target == Target.FREE || misfits;
    }

    /** Whether it would be a mistake for the program to use the word. */
    public boolean isAtFault() {
        return target != Target.KEPT || misfits;
    }

    public boolean isDeclaredNumber() {
        return has(Role.NUMBER);
    }

    boolean isIntact() {
        return exact && !isStale();
    }

    boolean has(Role role) {
        return typed != null && typed.role() == role;
    }

    boolean isProven(Role role) {
        return typed != null && typed.role() == role && typed.proven();
    }
}
