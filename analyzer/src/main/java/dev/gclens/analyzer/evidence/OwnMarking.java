package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.heap.CellSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Says which memory a program's own hook or mark procedure seems to read. There it is that code which knows the live
 * words from the dead, as in a VM's stack or the native halves of its objects.
 */
final class OwnMarking {
    /** Memory that nothing reads has fewer pointers to marked objects than one in this many. */
    private static final int RARE = 10;

    private final Subject subject;
    private final Map<List<Area>, Boolean> known = new HashMap<>();

    OwnMarking(Subject subject) {
        this.subject = subject;
    }

    boolean reads(long address) {
        CellSet marked = subject.collector().rootSet().seenKept();
        Area area = marked == null ? null : subject.map().at(address);
        return marked != null
                && area != null
                && area.use() != Area.Use.HEAP
                && known.computeIfAbsent(
                        area.use() == Area.Use.MALLOC ? subject.map().areas(Area.Use.MALLOC) : List.of(area),
                        areas -> pointToMarked(areas, marked));
    }

    private boolean pointToMarked(List<Area> areas, CellSet marked) {
        long[] balance = {0};
        for (Area area : areas) {
            subject.memory()
                    .forEachWordIn(
                            area.range(),
                            subject.collector().territory().sections().bounds(),
                            (_, value) -> {
                                int cell = subject.heap().cellAt(value);
                                balance[0] += cell < 0 ? 0 : marked.contains(cell) ? RARE - 1 : -1;
                            });
        }
        return balance[0] >= 0;
    }
}
