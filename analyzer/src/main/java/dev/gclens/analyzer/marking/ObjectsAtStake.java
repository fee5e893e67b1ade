package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.result.Tally;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.mark.Marker;
import java.util.ArrayList;
import java.util.List;

/** The program's objects that one finding is about. */
public final class ObjectsAtStake implements Marker.Listener {
    private static final int EXAMPLES = 5;

    private final Collector collector;
    private final List<Long> examples = new ArrayList<>();
    private long objects;
    private long bytes;
    private long kept;

    public ObjectsAtStake(Collector collector) {
        this.collector = collector;
    }

    /** All the objects in a set. */
    public static Tally tally(Collector collector, CellSet cells) {
        ObjectsAtStake stake = new ObjectsAtStake(collector);
        for (int group = 0; group < collector.heap().groupCount(); group++) {
            stake.scanned(group, cells.bits(group));
        }
        return stake.tally();
    }

    /** Marks a cell, to be claimed by the next drain that this stake listens to. Returns whether it was unmarked. */
    public boolean mark(Marker marker, int cell) {
        boolean isNew = cell >= 0 && !marker.marks().contains(cell);
        if (isNew && examples.size() < EXAMPLES && collector.census().isObject(cell)) {
            examples.add(collector.heap().address(cell));
        }
        marker.mark(cell);
        return isNew;
    }

    @Override
    public void scanned(int group, long cells) {
        int count = Long.bitCount(collector.census().objectsAmong(group, cells));
        objects += count;
        bytes += count * collector.heap().size(group * Heap.GROUP_SIZE);
    }

    /** Notes those of a group's cells that the next collection keeps all the same. */
    public void noteKept(int group, long cells) {
        kept += Long.bitCount(collector.census().objectsAmong(group, cells));
    }

    public long kept() {
        return kept;
    }

    public Tally tally() {
        return new Tally(objects, bytes);
    }

    /** A few of the objects that were marked directly. */
    public List<Long> examples() {
        return List.copyOf(examples);
    }
}
