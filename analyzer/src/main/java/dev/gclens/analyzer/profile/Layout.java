package dev.gclens.analyzer.profile;

import dev.gclens.image.SnapshotException;
import dev.gclens.model.Collector;
import dev.gclens.model.Family;
import dev.gclens.model.LiveHeap;
import dev.gclens.model.Vitals;
import java.util.Set;

/**
 * Where one process's collector can be watched.
 *
 * @param collections the address of its count of them
 * @param allocated the address of its count of bytes since the last one
 * @param markers the ids of its own threads
 */
record Layout(long collections, long allocated, LiveHeap.Layout tables, Set<Integer> markers) {
    /** @throws SnapshotException if the collector is not one that can be profiled */
    static Layout of(Collector collector) {
        Vitals.Counters counters = collector.vitals().counters();
        if (!(collector.family() instanceof Family.Bdwgc bdwgc)
                || counters.collections().isEmpty()
                || counters.allocation().isEmpty()) {
            throw new SnapshotException("bdwgc's count of collections was not found in "
                    + collector.image().program() + ": keep the program's symbols");
        }
        return new Layout(
                counters.collections().getAsLong(), counters.allocation().getAsLong(), bdwgc.layout(), bdwgc.markers());
    }
}
