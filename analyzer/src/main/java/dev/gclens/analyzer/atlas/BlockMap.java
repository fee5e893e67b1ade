package dev.gclens.analyzer.atlas;

import dev.gclens.analyzer.result.Labelled;
import java.util.List;
import java.util.Map;

/**
 * What fills the heap. Its sections are laid end to end, and cut into tiles of one size.
 *
 * @param tiles in address order; the last may be short
 */
public record BlockMap(long tileBytes, List<Tile> tiles) {
    /** One stretch of the heap, with the bytes of each part that occurs in it. */
    public record Tile(long address, Map<Part, Long> bytes) {}

    /** Every byte of the heap is in exactly one. */
    public enum Part implements Labelled {
        LIVE,
        POSSIBLE,
        /** Reachable, but only through words that are not references. */
        FALSELY_KEPT,
        /** Unreachable, though the program holds it where the collector does not look. */
        AT_RISK,
        GARBAGE,
        INTERNAL,
        /** Free cells and padding, in pages that are divided into cells. */
        SCATTERED,
        /** Whole pages that could serve any size. */
        FREE,
        BLACK_LISTED,
        UNMAPPED
    }
}
