package dev.gclens.analyzer.marking;

import dev.gclens.image.Range;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Ranges of scanned words, each under a {@link Suspicion}. The first one raised about a word stands. */
final class SuspectWords {
    private final Heap heap;
    private final NavigableMap<Long, Entry> entries = new TreeMap<>();
    private final CellSet cells;

    private record Entry(Range words, Suspicion suspicion) {}

    SuspectWords(Heap heap) {
        this.heap = heap;
        this.cells = heap.noCells();
    }

    /** The cells that have suspect words. */
    CellSet cells() {
        return cells;
    }

    void add(Range words, Suspicion suspicion) {
        if (!words.isEmpty() && at(words.start()) == null) {
            Long next = entries.higherKey(words.start());
            entries.put(
                    words.start(),
                    new Entry(words.intersection(new Range(0, next == null ? words.end() : next)), suspicion));
            for (int cell = heap.cellAt(words.start()); cell >= 0; ) {
                cells.add(cell);
                long end = heap.range(cell).end();
                cell = end < words.end() ? heap.cellAt(end) : -1;
            }
        }
    }

    @Nullable
    Suspicion at(long address) {
        Map.Entry<Long, Entry> entry = entries.floorEntry(address);
        return entry != null && entry.getValue().words.contains(address) ? entry.getValue().suspicion : null;
    }
}
