package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.Collector;
import dev.gclens.model.Family;
import dev.gclens.model.LiveHeap;
import dev.gclens.model.mark.Pointers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the latest full check of a process has shown the {@link Screen}.
 *
 * @param passedOver the memory of the collector and of the C library
 * @param stacks those of threads, live or finished
 * @param markers the ids of the collector's own threads
 */
record ScreenLayout(
        LiveHeap.Layout tables, Pointers.Mask mask, RangeSet passedOver, RangeSet stacks, Set<Integer> markers) {
    /** Empty unless the collector stores its marks. */
    static Optional<ScreenLayout> of(Subject subject) {
        Collector collector = subject.collector();
        if (!(collector.family() instanceof Family.Bdwgc bdwgc)) {
            return Optional.empty();
        }
        List<Range> passedOver = new ArrayList<>();
        for (Area area : subject.map().areas()) {
            if (area.use() == Area.Use.COLLECTOR || area.isSystemData()) {
                passedOver.add(area.range());
            }
        }
        List<Range> stacks = new ArrayList<>(subject.threads().deadStacks().ranges());
        subject.image().threads().forEach(thread -> stacks.add(subject.threads().stack(thread)));
        return Optional.of(new ScreenLayout(
                bdwgc.layout(),
                collector.pointers().mask(),
                new RangeSet(passedOver),
                new RangeSet(stacks),
                bdwgc.markers()));
    }
}
