package dev.gclens.image.malloc;

import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Gathers the heap of an allocator that divides runs of pages into slots of one size. */
final class Slots {
    private final NavigableMap<Long, Run> runs = new TreeMap<>();
    private final List<Range> extent = new ArrayList<>();
    private final List<Range> bookkeeping = new ArrayList<>();

    /** What the program was given of a slot. */
    @FunctionalInterface
    interface Payloads {
        Range in(Range slot);
    }

    private record Run(long start, long slotSize, BitSet live, Payloads payloads) {
        Range slot(int index) {
            return Range.ofLength(start + index * slotSize, slotSize);
        }
    }

    void addRun(long start, long slotSize, BitSet live, Payloads payloads) {
        runs.put(start, new Run(start, slotSize, live, payloads));
    }

    /** Memory of the allocator's, which apart from live slots holds nothing of the program's. */
    void own(Range range) {
        extent.add(range);
    }

    void addVariables(List<Range> ranges) {
        bookkeeping.addAll(ranges);
    }

    boolean isEmpty() {
        return runs.isEmpty();
    }

    /** Empty unless the slot that holds an address is live. */
    Range liveSlotAt(long address) {
        Map.Entry<Long, Run> below = runs.floorEntry(address);
        long index = below == null ? -1 : (address - below.getKey()) / below.getValue().slotSize;
        return below != null
                        && index < below.getValue().live.length()
                        && below.getValue().live.get((int) index)
                ? below.getValue().slot((int) index)
                : Range.EMPTY;
    }

    void drop(long address) {
        Map.Entry<Long, Run> below = runs.floorEntry(address);
        if (below != null && !liveSlotAt(address).isEmpty()) {
            below.getValue().live.clear((int) ((address - below.getKey()) / below.getValue().slotSize));
        }
    }

    /** A run may lie within a slot of another, so the chunks are sorted anew. */
    MallocHeap heap(MallocHeap.Allocator allocator) {
        long[] starts = payloads().mapToLong(Range::start).sorted().toArray();
        long[] sizes = new long[starts.length];
        payloads().forEach(payload -> sizes[Arrays.binarySearch(starts, payload.start())] = payload.length());
        return new MallocHeap(
                allocator, starts, id -> sizes[id], new RangeSet(extent), new RangeSet(bookkeeping), List.of());
    }

    private Stream<Range> payloads() {
        return runs.values().stream()
                .flatMap(run -> run.live.stream().mapToObj(index -> run.payloads.in(run.slot(index))))
                .filter(payload -> !payload.isEmpty());
    }
}
