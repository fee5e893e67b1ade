package dev.gclens.image.malloc;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Reads mimalloc 2 and 3, unless it was built to encode its free lists. Nothing lists all pages, so their records are
 * recognised by their shape. Each lies below its page, which therefore need not be searched.
 */
final class MimallocPages {
    private final Memory memory;
    private final NavigableMap<Long, Range> known = new TreeMap<>();
    private final Map<MimallocLayout, List<Page>> byLayout = new EnumMap<>(MimallocLayout.class);

    private record Page(Range range, long slotSize, BitSet live) {}

    MimallocPages(Memory memory) {
        this.memory = memory;
    }

    Optional<MallocHeap> read(LoadedModule provider, RangeSet foreign) {
        if (memory.wordSize() == Long.BYTES) {
            for (Mapping mapping : memory.mappings()) {
                if (mapping.writable() && mapping.path() == null && mapping.hasBytes()) {
                    memory.worthScanning(mapping.range())
                            .forEach(part -> foreign.gapsIn(part).forEach(this::search));
                }
            }
        }
        // Layouts that differ only in where a page starts agree on some pages.
        return byLayout.values().stream()
                .max(Comparator.comparingInt(List::size))
                .map(pages -> {
                    Slots slots = new Slots();
                    for (Page page : pages) {
                        slots.addRun(page.range.start(), page.slotSize, page.live, slot -> slot);
                        slots.own(reservationOf(page, foreign));
                    }
                    slots.addVariables(provider.isExecutable() ? List.of() : provider.data());
                    return slots.heap(MallocHeap.Allocator.MIMALLOC);
                });
    }

    /** mimalloc maps with MAP_NORESERVE, which keeps its memory from merging with its neighbours'. */
    private Range reservationOf(Page page, RangeSet foreign) {
        Range mapping =
                Objects.requireNonNull(memory.mappingAt(page.range.start())).range();
        return foreign.overlaps(mapping)
                ? page.range
                : new Range(mapping.start(), Math.max(mapping.end(), page.range.end()));
    }

    private void search(Range range) {
        for (long slice = range.start() & -MimallocLayout.SLICE; slice < range.end(); slice += MimallocLayout.SLICE) {
            tryAt(slice);
            Map.Entry<Long, Range> page = known.lowerEntry(slice + MimallocLayout.SLICE);
            if (page == null || page.getValue().end() < slice + MimallocLayout.SLICE / 2) {
                long first = slice;
                memory.forEachWord(Range.ofLength(slice, MimallocLayout.SLICE).intersection(range), (slot, _) -> {
                    for (MimallocLayout layout : MimallocLayout.values()) {
                        long record = slot - (layout.capacity & -Long.BYTES);
                        if (record != first) {
                            tryAt(record, layout);
                        }
                    }
                });
            }
        }
    }

    private void tryAt(long record) {
        for (MimallocLayout layout : MimallocLayout.values()) {
            tryAt(record, layout);
        }
    }

    private void tryAt(long record, MimallocLayout layout) {
        if (!memory.has(record, MimallocLayout.RECORD_BYTES)) {
            return;
        }
        int capacity = (int) memory.unsigned(record + layout.capacity, 2);
        long room = memory.unsigned(record + layout.capacity + 2, 2);
        long used = memory.unsigned(record + layout.used, 2);
        long size = memory.unsigned(record + layout.size, layout.sizeWidth);
        if (used == 0
                || used > capacity
                || capacity > room
                || size <= 0
                || size % Long.BYTES != 0
                || size >>> 40 != 0
                || 2 * room * size < MimallocLayout.SLICE) {
            return;
        }
        Range range = Range.ofLength(layout.start(memory, record, size), room * size);
        if (range.start() < record + MimallocLayout.RECORD_BYTES
                || range.start() % Long.BYTES != 0
                || memory.mappingAt(range.start()) == null
                || memory.mappingAt(range.start() + capacity * size - 1) == null) {
            return;
        }
        Page page = new Page(range, size, new BitSet());
        page.live.set(0, capacity);
        // A thread may have been stopped between taking a slot and counting it.
        if (dropList(page, memory.word(record + layout.free), capacity)
                && dropList(page, memory.word(record + layout.localFree), capacity)
                && (Math.abs(page.live.cardinality() - used) <= 1 || page.live.cardinality() < capacity)
                && dropList(page, memory.word(record + layout.threadFree) & -Long.BYTES, capacity)) {
            known.put(range.start(), range);
            byLayout.computeIfAbsent(layout, _ -> new ArrayList<>()).add(page);
        }
    }

    /** False unless each link is to a slot of the page. */
    private boolean dropList(Page page, long first, int capacity) {
        for (long slot = first; slot != 0; slot = memory.wordOr(slot, 0)) {
            long offset = slot - page.range.start();
            if (offset < 0 || offset % page.slotSize != 0 || offset / page.slotSize >= capacity) {
                return false;
            }
            if (!page.live.get((int) (offset / page.slotSize))) {
                return true;
            }
            page.live.clear((int) (offset / page.slotSize));
        }
        return true;
    }
}
