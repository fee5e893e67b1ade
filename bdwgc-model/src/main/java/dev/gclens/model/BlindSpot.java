package dev.gclens.model;

import dev.gclens.image.ThreadState;

/**
 * Something about a collector that the snapshot does not show.
 *
 * @param text a sentence, with the remedy if there is one
 */
public record BlindSpot(String text, Effect effect) {
    /** How far a blind spot reaches. */
    public enum Effect {
        /** It changes no verdict. */
        NONE,
        /** An error could hide behind it. */
        HIDES_ERRORS,
        /** Code that cannot be run marks too, and might keep whatever any word points to. */
        UNKNOWN_CODE,
        /** Any object could be kept by what is not seen, so none can be called unreachable. */
        HIDES_ROOTS
    }

    public static BlindSpot harmless(String text) {
        return new BlindSpot(text, Effect.NONE);
    }

    public static BlindSpot onForeignStack(ThreadState thread) {
        return harmless(
                "Thread " + thread.id()
                        + " runs on a stack that is not its own, where a collection would go wrong unless GC_set_stackbottom is called; both stacks are taken as roots.");
    }

    public boolean hidesErrors() {
        return effect != Effect.NONE;
    }
}
