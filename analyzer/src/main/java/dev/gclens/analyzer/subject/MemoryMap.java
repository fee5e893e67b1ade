package dev.gclens.analyzer.subject;

import dev.gclens.image.Addresses;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.image.manifest.NamedRange;
import dev.gclens.image.thread.ThreadMemory;
import dev.gclens.model.Collector;
import dev.gclens.model.Declarations;
import dev.gclens.model.Territory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Divides all memory that may have been written into {@link Area}s. Mappings do not: neighbours merge. */
public final class MemoryMap {
    private final NavigableMap<Long, Area> areas = new TreeMap<>();

    // The same again, for a lookup that is made for each word outside the heap.
    private final Area[] sorted;
    private final long[] starts;
    private final long lowest;
    private final long end;

    /** Each claim takes what no earlier one has. */
    MemoryMap(Collector collector, ThreadMemory threads, MallocHeap malloc) {
        ProcessImage image = collector.image();
        Territory territory = collector.territory();
        claimAll(territory.sections(), Area.Use.HEAP);
        claimAll(territory.bookkeeping(), Area.Use.COLLECTOR);
        claimAll(territory.variables(), Area.Use.COLLECTOR);
        Optional<Declarations> stated = collector.family().declarations();
        if (stated.isPresent()) {
            for (NamedRange place : stated.get().unmanaged().all()) {
                claim(new Area(place.range(), Area.Use.MAPPING, null, null));
            }
        }
        for (ThreadState thread : image.threads()) {
            for (List<Range> ranges : List.of(threads.specifics(thread), threads.threadLocal(thread))) {
                ranges.forEach(
                        range -> claim(new Area(withinChunk(range, malloc), Area.Use.THREAD_LOCAL, thread, null)));
            }
            claim(new Area(threads.descriptor(thread), Area.Use.THREAD_DESCRIPTOR, thread, null));
            claim(new Area(threads.stack(thread), Area.Use.STACK, thread, null));
        }
        List<Range> modules = new ArrayList<>();
        for (LoadedModule module : image.modules()) {
            for (LoadedModule.Segment segment : module.segments()) {
                if (segment.writable()) {
                    claim(new Area(segment.range(), Area.Use.STATIC_DATA, null, module));
                }
                Range range = segment.range();
                modules.add(new Range(Addresses.alignDown(range.start(), 4096), range.end()));
            }
        }
        claimAll(threads.deadStacks(), Area.Use.DEAD_STACK);
        // The first thread's stack outlasts it, as in the child of another thread's fork.
        Mapping first = image.memory().mappingAt(image.initialStackPointer());
        if (first != null) {
            claim(new Area(first.range(), Area.Use.DEAD_STACK, null, null));
        }
        claimAll(malloc.extent(), Area.Use.MALLOC);
        RangeSet loaded = new RangeSet(modules);
        for (Mapping mapping : image.memory().mappings()) {
            // Memory that was filled and then protected can hold pointers too.
            if (mapping.writable() || (mapping.path() == null && mapping.hasBytes() && !mapping.executable())) {
                loaded.gapsIn(mapping.range()).forEach(range -> claim(new Area(range, Area.Use.MAPPING, null, null)));
            }
        }
        sorted = areas.values().toArray(new Area[0]);
        starts = new long[sorted.length];
        Arrays.setAll(starts, i -> sorted[i].range().start());
        lowest = sorted.length == 0 ? 0 : starts[0];
        end = sorted.length == 0 ? 0 : sorted[sorted.length - 1].range().end();
    }

    /** In address order. */
    public Collection<Area> areas() {
        return areas.values();
    }

    public List<Area> areas(Area.Use use) {
        List<Area> found = new ArrayList<>();
        for (Area area : areas.values()) {
            if (area.use() == use) {
                found.add(area);
            }
        }
        return found;
    }

    /** The areas that overlap a range. */
    public List<Area> areasIn(Range range) {
        Area first = at(range.start());
        return range.isEmpty()
                ? List.of()
                : List.copyOf(areas.subMap(
                                first == null ? range.start() : first.range().start(), range.end())
                        .values());
    }

    public @Nullable Area at(long address) {
        if (address < lowest || address >= end) {
            // As for most numbers and text.
            return null;
        }
        int found = Arrays.binarySearch(starts, address);
        int index = found >= 0 ? found : -found - 2;
        return index >= 0 && sorted[index].range().contains(address) ? sorted[index] : null;
    }

    public boolean is(long address, Area.Use use) {
        Area area = at(address);
        return area != null && area.use() == use;
    }

    /** The length of a library's block may be only a guess. */
    private static Range withinChunk(Range block, MallocHeap malloc) {
        int chunk = malloc.chunkAt(block.start());
        return chunk < 0 ? block : block.intersection(Range.ofLength(malloc.start(chunk), malloc.size(chunk)));
    }

    private void claimAll(RangeSet ranges, Area.Use use) {
        for (Range range : ranges.ranges()) {
            claim(new Area(range, use, null, null));
        }
    }

    private void claim(Area area) {
        long from = area.range().start();
        while (from < area.range().end()) {
            Map.Entry<Long, Area> below = areas.floorEntry(from);
            if (below != null && below.getValue().range().contains(from)) {
                from = below.getValue().range().end();
                continue;
            }
            Long next = areas.higherKey(from);
            Range part = new Range(
                    from,
                    next == null
                            ? area.range().end()
                            : Math.min(next, area.range().end()));
            areas.put(from, area.within(part));
            from = part.end();
        }
    }
}
