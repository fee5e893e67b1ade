package dev.gclens.analyzer.explain;

import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Mapping;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** Divides the process's memory by owner, and the heap by kind and size. */
public final class Breakdown {
    private Breakdown() {}

    public static List<Analysis.Owner> owners(Subject subject) {
        List<String> names = List.of("collector", "malloc", "stacks", "other");
        long[] mapped = new long[names.size()];
        long[] resident = new long[names.size()];
        boolean knowsResident = false;
        for (Area area : subject.map().areas()) {
            int owner =
                    switch (area.use()) {
                        case HEAP -> 0;
                        case COLLECTOR ->
                            subject.collector()
                                            .territory()
                                            .stacks()
                                            .contains(area.range().start())
                                    ? 2
                                    : 0;
                        case MALLOC -> 1;
                        case STACK, DEAD_STACK, THREAD_DESCRIPTOR -> 2;
                        case STATIC_DATA, THREAD_LOCAL, MAPPING -> 3;
                    };
            for (Mapping mapping : subject.memory().mappingsIn(area.range())) {
                long length = mapping.writable() || owner == 0
                        ? mapping.range().intersection(area.range()).length()
                        : 0;
                mapped[owner] += length;
                // A mapping with several owners is shared out by their sizes.
                resident[owner] += (long) ((double) mapping.residentBytes().orElse(0)
                        * length
                        / mapping.range().length());
                knowsResident |= mapping.residentBytes().isPresent();
            }
        }
        List<Analysis.Owner> owners = new ArrayList<>();
        for (int owner = 0; owner < names.size(); owner++) {
            owners.add(new Analysis.Owner(
                    names.get(owner),
                    mapped[owner],
                    knowsResident ? OptionalLong.of(resident[owner]) : OptionalLong.empty()));
        }
        return owners;
    }

    /** Most bytes first. */
    public static List<Analysis.HistogramRow> sizeClasses(Reachability reachability) {
        Heap heap = reachability.collector().heap();
        Map<Kind, Map<Long, long[]>> counts = new LinkedHashMap<>();
        for (int group = 0; group < heap.groupCount(); group++) {
            int first = group * Heap.GROUP_SIZE;
            long[] count = counts.computeIfAbsent(heap.kind(first), _ -> new TreeMap<>())
                    .computeIfAbsent(heap.size(first), _ -> new long[2]);
            count[0] += Long.bitCount(reachability.cellsIn(group, CellState.REACHABLE));
            count[1] += Long.bitCount(reachability.cellsIn(group, CellState.UNREACHABLE));
        }
        List<Analysis.HistogramRow> rows = new ArrayList<>();
        counts.forEach((kind, sizes) -> sizes.forEach((size, count) -> {
            if (count[0] + count[1] > 0) {
                rows.add(new Analysis.HistogramRow(
                        kind.name(), size, new Tally(count[0], count[0] * size), new Tally(count[1], count[1] * size)));
            }
        }));
        rows.sort(Comparator.comparingLong(row -> -row.bytes()));
        return rows;
    }
}
