package dev.gclens.model.bdwgc;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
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
        List<Range> sections = new ArrayList<>();
        long end = start;
        for (; !sectionAt(memory, geometry, end).isEmpty() && (!inline || end < before); end += pair) {
            sections.add(sectionAt(memory, geometry, end));
        }
        RangeSet heap = new RangeSet(sections);
        int outside = 0;
        for (int block = 0; block < headers.count(); block++) {
            outside += heap.contains(headers.start(block)) ? 0 : 1;
        }
        if (sections.isEmpty() || outside > 2) {
            throw new LayoutException("table of heap sections");
        }
        return new SectionTable(new Range(start, end), sections, inline);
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
    private static Range sectionAt(Memory memory, Geometry geometry, long entry) {
        long start = memory.wordOr(entry, 0);
        long bytes = memory.wordOr(entry + geometry.word(), 0);
        boolean sound = start > 0 && start < 1L << 57 && bytes < 1L << 47 && (start | bytes) % Geometry.BLOCK == 0;
        return Range.ofLength(start, sound ? bytes : 0);
    }
}
