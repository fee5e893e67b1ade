package dev.gclens.analyzer.atlas;

import dev.gclens.analyzer.result.Labelled;
import dev.gclens.image.Range;
import java.util.List;

/**
 * The writable memory of a process, as the collector treats it.
 *
 * @param window the values that the collector takes for possible pointers
 * @param regions in address order
 */
public record AddressSpace(Range window, List<Region> regions) {
    /**
     * One range, or a run of minor ones.
     *
     * @param bytes the length without the gaps of a run
     * @param pointers how many of its words point at objects; not counted in the heap
     * @param findings the fingerprints of the findings whose holder lies here
     */
    public record Region(Range range, Role role, String name, long bytes, long pointers, List<String> findings) {}

    /** What a region is to the collector. */
    public enum Role implements Labelled {
        HEAP,
        /** Scanned, and not a stack. */
        ROOT,
        /** The scanned part of a stack. */
        STACK,
        UNSCANNED,
        /** A run of minor ranges of any role, which the map has no room to tell apart. */
        MIXED
    }
}
