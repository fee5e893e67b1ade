package dev.gclens.analyzer.subject;

import java.util.Map;

/**
 * What a tracer knows that no snapshot shows.
 *
 * @param isTraced whether each collection is checked as it happens
 * @param followed by address, the words that the program later loaded and followed, each with the loading instruction
 */
public record Observed(boolean isTraced, boolean isAtEndOfMarking, Map<Long, Long> followed) {
    public static final Observed NOTHING = new Observed(false, false, Map.of());
}
