package dev.gclens.reports;

import java.util.OptionalLong;

/**
 * What a writer needs to know about its reader.
 *
 * @param requestedLimit the length of lists, if the user chose one
 * @param listsNotes whether a gate's text report lists its notes, or only counts them
 */
public record Presentation(boolean terminal, boolean colour, OptionalLong requestedLimit, boolean listsNotes) {
    /** For a file, with no choices made. */
    public static final Presentation PLAIN = new Presentation(false, false, OptionalLong.empty(), false);

    /** How many entries to show of a list in a report. */
    public long limit(long usual) {
        return requestedLimit.orElse(usual);
    }

    /** How many rows to show of a listing, which a pipe or a file gets whole. */
    public long listingLimit() {
        return limit(terminal ? 100 : Long.MAX_VALUE);
    }
}
