package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.HeldWord;
import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.evidence.Ruling;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Word;
import org.jspecify.annotations.Nullable;

/**
 * A holder that the rules did not clear, and how the program gets at it.
 *
 * @param referrer the word that points to the holder; null if the holder is a variable or a stack, or nothing does
 * @param through the holder whose lost objects lead here, if it is only by those that anything does
 */
record Accusation(
        Ruling ruling, @Nullable Word referrer, @Nullable Holder through) {
    Holder holder() {
        return ruling.holder();
    }

    Cause cause() {
        return holder().cause();
    }

    HeldWord firstWord() {
        return ruling.words().getFirst();
    }

    /** Whether it is small, and something points to it. */
    boolean isRecord() {
        return holder().range().length() <= Names.STEADY_SIZE && referrer != null && cause() != Cause.MMAP;
    }

    /** Whether it has so many pointers that it is rather an array, whose size may change. */
    boolean isDense() {
        return ruling.words().size() >= Loss.MANY;
    }
}
