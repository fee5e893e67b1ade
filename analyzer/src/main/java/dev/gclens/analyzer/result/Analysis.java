package dev.gclens.analyzer.result;

import java.util.List;
import java.util.OptionalLong;

/**
 * The full report on one snapshot.
 *
 * @param sizeClasses by kind and cell size, most bytes first
 * @param types by type where one is known, most bytes first
 * @param retainers the top of the dominator tree, largest first
 */
public record Analysis(
        CheckResult check,
        List<Owner> owners,
        List<HistogramRow> sizeClasses,
        List<HistogramRow> types,
        List<Retainer> retainers) {
    public Analysis {
        owners = List.copyOf(owners);
        sizeClasses = List.copyOf(sizeClasses);
        types = List.copyOf(types);
        retainers = List.copyOf(retainers);
    }

    /**
     * The writable memory of one owner: {@code collector}, {@code malloc}, {@code stacks} or {@code other}.
     *
     * @param residentBytes present if the snapshot records it
     */
    public record Owner(String name, long mappedBytes, OptionalLong residentBytes) {}

    /**
     * The objects of one kind and size, or of one type.
     *
     * @param cellSize 0 in a row of mixed sizes
     */
    public record HistogramRow(String name, long cellSize, Tally reachable, Tally unreachable) {
        /** Reachable or not. */
        public long bytes() {
            return reachable.bytes() + unreachable.bytes();
        }
    }
}
