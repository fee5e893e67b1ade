package dev.gclens.image.trace;

import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;

/**
 * A word whose next uses are of interest.
 *
 * @param target the object that it points to
 * @param ignoredCode that of the allocator, which touches the object's memory for reasons of its own
 */
public record WatchedWord(long address, long value, Range target, RangeSet ignoredCode) implements Watched {
    /** What a thread did with the word. */
    public enum Use {
        OVERWRITTEN,
        /** It copied or compared the word, or loaded it and did not soon follow it. */
        TOUCHED,
        /** It loaded the word, and went on to read or write the target. */
        FOLLOWED
    }
}
