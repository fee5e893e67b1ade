package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A piece of memory with words that point into the heap unseen.
 *
 * @param range the chunk or cell, or in other memory the run of such words
 * @param words in address order; the value of a disguised one is the address that it stands for
 * @param repeats how many further words of a very long holder are not listed, since listed ones have their targets
 * @param referrer the word that points to the holder; null if it is a variable, a stack or a cell, or has no known owner
 */
public record Holder(
        Cause cause,
        Fill fill,
        Range range,
        List<Word> words,
        long repeats,
        @Nullable Word referrer) {
    public Holder(Cause cause, Fill fill, Range range, List<Word> words, @Nullable Word referrer) {
        this(cause, fill, range, words, 0, referrer);
    }

    /** How words get into a kind of memory, which decides what they prove. */
    public enum Fill {
        /** It began as zeros, so the program wrote every word. */
        CLEARED,
        /** Frames, where leftovers lie between the live slots. */
        FRAMES,
        /** A malloc chunk or a pointer-free cell, which may still hold its last owner's words. */
        RECYCLED,
        /** A mapping, which began as zeros but may be divided by an allocator of the program's own. */
        RAW,
        /** Memory that a manifest or a script says the program uses. */
        STATED,
        /** Words that the thread is known to be done with. */
        LEFTOVER
    }

    /** How many words some of the listed ones stand for: with the repeats, unless a rule has cut off the holder's end. */
    long count(List<HeldWord> some) {
        return some.size() + (!some.isEmpty() && some.getLast().word().equals(words.getLast()) ? repeats : 0);
    }
}
