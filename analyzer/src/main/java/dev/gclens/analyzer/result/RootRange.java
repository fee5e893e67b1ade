package dev.gclens.analyzer.result;

/**
 * A range that the collector scans, or a writable one that it does not.
 *
 * @param kind such as {@code static-data}, {@code stack} or {@code malloc}
 * @param pointers how many of its words point at objects
 * @param alone what only this range keeps; if it is not scanned, what only it points to
 */
public record RootRange(long start, long end, String kind, String name, boolean scanned, long pointers, Tally alone) {}
