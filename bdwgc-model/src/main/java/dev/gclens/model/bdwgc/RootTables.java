package dev.gclens.model.bdwgc;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The tables of static roots and of exclusions, which lie just before the top index.
 *
 * @param roots the whole table, stale entries included
 */
record RootTables(Range roots, List<Range> exclusions, boolean largeConfig) {
    /** SMALL_CONFIG, the default and LARGE_CONFIG. There are a quarter as many exclusions. */
    private static final int[] CAPACITIES = {512, 2048, 8192};

    private static final int ROOT_WORDS = 4;

    /** One registered range. A temporary one is a module's data, and is registered anew by every collection. */
    record Entry(Range range, boolean temporary) {}

    static RootTables find(Memory memory, Geometry geometry, TopIndex top) {
        for (int capacity : CAPACITIES) {
            long table = top.table().start() - geometry.words(capacity / 4 * 2L);
            List<Range> exclusions = readExclusions(
                    memory, geometry, new Range(table, top.table().start()));
            for (Range exclusion : exclusions) {
                Range roots = new Range(table - geometry.words((long) capacity * ROOT_WORDS), table);
                // The collector excludes its own tables.
                if (exclusion.contains(new Range(roots.start(), top.table().end()))) {
                    return new RootTables(roots, exclusions, capacity == 8192);
                }
            }
        }
        throw new LayoutException("table of exclusions");
    }

    private static List<Range> readExclusions(Memory memory, Geometry geometry, Range table) {
        List<Range> exclusions = new ArrayList<>();
        for (long entry = table.start(); entry < table.end(); entry += geometry.words(2)) {
            Range range = new Range(memory.wordOr(entry, 0), memory.wordOr(entry + geometry.word(), 0));
            if (range.isEmpty()
                    || range.start()
                            < (exclusions.isEmpty() ? 0 : exclusions.getLast().end())) {
                break;
            }
            exclusions.add(range);
        }
        return exclusions;
    }

    RangeSet excluded() {
        return new RangeSet(exclusions);
    }

    /** What the program has added, removed or not: an entry stays in the table until another takes its place. */
    RangeSet everAdded(Memory memory, Geometry geometry) {
        List<Range> ranges = new ArrayList<>();
        for (long entry = roots.start();
                entry < roots.end() && memory.wordOr(entry, 0) != 0;
                entry += geometry.words(ROOT_WORDS)) {
            if ((byte) memory.wordOr(entry + geometry.words(3), 1) == 0) {
                ranges.add(new Range(memory.word(entry), memory.wordOr(entry + geometry.word(), 0)));
            }
        }
        return new RangeSet(ranges);
    }

    /** The live entries: those on the hash chains whose heads lie in {@code heads}. */
    List<Entry> entries(Memory memory, Geometry geometry, Range heads) {
        Map<Long, Entry> live = new TreeMap<>();
        memory.forEachWordIn(heads, roots, (_, head) -> {
            long entry = head;
            while (roots.contains(entry)
                    && (entry - roots.start()) % geometry.words(ROOT_WORDS) == 0
                    && !live.containsKey(entry)) {
                Range range = new Range(memory.word(entry), memory.word(entry + geometry.word()));
                live.put(entry, new Entry(range, memory.unsigned(entry + geometry.words(3), 1) != 0));
                entry = memory.word(entry + geometry.words(2));
            }
        });
        return List.copyOf(live.values());
    }
}
