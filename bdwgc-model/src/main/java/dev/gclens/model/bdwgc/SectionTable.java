package dev.gclens.model.bdwgc;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Words;
import java.util.ArrayList;
import java.util.List;

/**
 * The heap sections, which are listed just before the static roots: up to 8.0 in place, and since then through a pointer.
 *
 * @param place what GC_arrays has of them. With REDIRECT_MALLOC and threads, a list of all the collector's memory
 *     follows the pointer.
 */
record SectionTable(Range entries, List<Range> sections, Range place, boolean inline) {
    private static final int MAX_SECTIONS = 81_920;

    /** Of the list of all memory: none, the defaults, and LARGE_CONFIG's. */
    private static final int[] CAPACITIES = {0, 512, 1024, 7680, MAX_SECTIONS};

    static SectionTable find(Memory memory, Geometry geometry, RootTables tables, Headers headers) {
        SectionTable table = read(memory, geometry, tables);
        RangeSet heap = new RangeSet(table.sections);
        int outside = 0;
        for (int block = 0; block < headers.count(); block++) {
            outside += heap.contains(headers.start(block)) ? 0 : 1;
        }
        if (table.sections.isEmpty() || outside > 2) {
            throw new LayoutException("table of heap sections");
        }
        return table;
    }

    private static SectionTable read(Words memory, Geometry geometry, RootTables tables) {
        long before = tables.roots().start();
        long pair = geometry.words(2);
        for (int capacity : CAPACITIES) {
            Range place = new Range(before - capacity * pair - geometry.word(), before);
            SectionTable table = from(memory, geometry, place, false);
            if (!table.sections.isEmpty()) {
                return table;
            }
        }
        long start = before;
        while (before - start < MAX_SECTIONS * pair && memory.wordOr(start - pair, -1) == 0) {
            start -= pair;
        }
        while (!sectionAt(memory, geometry, start - pair).isEmpty()) {
            start -= pair;
        }
        return from(memory, geometry, new Range(start, before), true);
    }

    /** The same table, as it is now in the same process. */
    SectionTable readAgain(Words memory, Geometry geometry) {
        return from(memory, geometry, place, inline);
    }

    /** Whether the collector scans every writable mapping, for which it must know its own. */
    boolean listsAllMemory() {
        return !inline && place.length() > Long.BYTES;
    }

    /** The heap and the scratch memory, if the collector lists them. */
    List<Range> allMemory(Words memory, Geometry geometry) {
        List<Range> ranges = new ArrayList<>();
        for (long entry = place.start() + geometry.word();
                listsAllMemory() && entry < place.end() && memory.wordOr(entry, 0) != 0;
                entry += geometry.words(2)) {
            ranges.add(Range.ofLength(memory.wordOr(entry, 0), memory.wordOr(entry + geometry.word(), 0)));
        }
        return ranges;
    }

    private static SectionTable from(Words memory, Geometry geometry, Range place, boolean inline) {
        List<Range> sections = new ArrayList<>();
        long start = inline ? place.start() : memory.wordOr(place.start(), 0);
        long end = start;
        for (;
                !sectionAt(memory, geometry, end).isEmpty() && (!inline || end < place.end());
                end += geometry.words(2)) {
            sections.add(sectionAt(memory, geometry, end));
        }
        return new SectionTable(new Range(start, end), sections, place, inline);
    }

    /** Whether the heap lies so low, as on i386, that a count of its bytes may be an address in it. */
    boolean includesSmallNumbers() {
        return new RangeSet(sections).overlaps(new Range(0, totalBytes()));
    }

    long totalBytes() {
        long total = 0;
        for (Range section : sections) {
            total += section.length();
        }
        return total;
    }

    /** Empty unless the two words are whole blocks. */
    private static Range sectionAt(Words memory, Geometry geometry, long entry) {
        long start = memory.wordOr(entry, 0);
        long bytes = memory.wordOr(entry + geometry.word(), 0);
        boolean sound = start > 0 && start < 1L << 57 && bytes < 1L << 47 && (start | bytes) % geometry.block() == 0;
        return Range.ofLength(start, sound ? bytes : 0);
    }
}
