package dev.gclens.model.bdwgc;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Words;
import java.util.ArrayList;
import java.util.List;

/**
 * The heap sections, which are listed just before the static roots.
 *
 * @param inline whether the list itself lies there, as up to 8.0, and not a pointer to it
 */
record SectionTable(Range entries, List<Range> sections, boolean inline) {
    private static final int MAX_SECTIONS = 81_920;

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
        long start = memory.wordOr(before - geometry.word(), 0);
        boolean inline = sectionAt(memory, geometry, start).isEmpty();
        if (inline) {
            start = before;
            while (before - start < MAX_SECTIONS * pair && memory.wordOr(start - pair, -1) == 0) {
                start -= pair;
            }
            while (!sectionAt(memory, geometry, start - pair).isEmpty()) {
                start -= pair;
            }
        }
        return from(memory, geometry, start, inline ? before : 0);
    }

    /** The same table, as it is now in the same process. */
    SectionTable readAgain(Words memory, Geometry geometry, RootTables tables) {
        long before = tables.roots().start();
        return inline
                ? from(memory, geometry, entries.start(), before)
                : from(memory, geometry, memory.wordOr(before - geometry.word(), 0), 0);
    }

    /** The limit is 0 unless the list is inline. */
    private static SectionTable from(Words memory, Geometry geometry, long start, long limit) {
        List<Range> sections = new ArrayList<>();
        long end = start;
        for (; !sectionAt(memory, geometry, end).isEmpty() && (limit == 0 || end < limit); end += geometry.words(2)) {
            sections.add(sectionAt(memory, geometry, end));
        }
        return new SectionTable(new Range(start, end), sections, limit != 0);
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
        boolean sound = start > 0 && start < 1L << 57 && bytes < 1L << 47 && (start | bytes) % Geometry.BLOCK == 0;
        return Range.ofLength(start, sound ? bytes : 0);
    }
}
