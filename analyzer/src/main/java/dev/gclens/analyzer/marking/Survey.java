package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Location;
import dev.gclens.model.mark.Pointers;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * One pass over every cell, in address order and on all cores, before any marking. It notes the few cells that later
 * stages must read again, so that the marker can stay plain.
 */
public final class Survey {
    /** Smaller buffers have no spare capacity worth a finding. */
    static final long MIN_BUFFER = 64;

    private static final int GROUPS_PER_TASK = 8192;

    private final Heap heap;
    private final Pointers pointers;
    private final Disguises disguises;
    private final RangeSet sections;
    private final RangeSet foreign;
    private final Range foreignBounds;
    private final int wordSize;
    private final CellSet telling;
    private final List<Longs> owners;

    Survey(Subject subject) {
        this.heap = subject.heap();
        this.pointers = subject.collector().pointers();
        this.disguises = new Disguises(subject.collector());
        this.sections = subject.collector().territory().sections();
        this.wordSize = subject.wordSize();
        this.telling = heap.noCells();
        List<Range> ranges = new ArrayList<>(sections.ranges());
        for (Area area : subject.map().areas()) {
            if (area.use() == Area.Use.MALLOC || area.use() == Area.Use.MAPPING) {
                ranges.add(area.range());
            }
        }
        this.foreign = new RangeSet(ranges);
        List<Range> sorted = foreign.ranges();
        this.foreignBounds = sorted.isEmpty()
                ? new Range(0, 0)
                : new Range(sorted.getFirst().start(), sorted.getLast().end());
        int tasks = Math.ceilDiv(heap.groupCount(), GROUPS_PER_TASK);
        this.owners = tasks == 1
                ? List.of(survey(0))
                : IntStream.range(0, tasks).parallel().mapToObj(this::survey).toList();
    }

    /**
     * The cells with a word that is no reference and yet an address: into the heap, where the collector does not scan
     * or accept it, or into other memory that might hold such words.
     */
    public CellSet telling() {
        return telling;
    }

    /** Visits the words of cells that point to a scanned buffer, and have a {@link Shape} around them. */
    void forEachOwner(LongConsumer action) {
        for (Longs slots : owners) {
            for (int i = 0; i < slots.size(); i++) {
                action.accept(slots.get(i));
            }
        }
    }

    private Longs survey(int task) {
        Longs found = new Longs();
        int end = (int) Math.min(heap.groupCount(), (task + 1L) * GROUPS_PER_TASK);
        for (int group = task * GROUPS_PER_TASK; group < end; group++) {
            int first = group * Heap.GROUP_SIZE;
            Mapping home = heap.home(first);
            long length = heap.scanLength(first);
            if (home == null || length < 0) {
                // These are rare, so they are all read again.
                telling.addBits(group, heap.cellsIn(group));
                continue;
            }
            long size = heap.size(first);
            long start = heap.address(first) - home.start();
            long cells = 0;
            for (int index = 0, count = Long.bitCount(heap.cellsIn(group)); index < count; index++, start += size) {
                if (surveyScanned(home, start, start + length, found)
                        || tellsUnscanned(home.bytes(), start + length, start + size)) {
                    cells |= 1L << index;
                }
            }
            telling.addBits(group, cells);
        }
        return found;
    }

    private boolean surveyScanned(Mapping home, long start, long end, Longs found) {
        MemorySegment bytes = home.bytes();
        boolean tells = false;
        long previous = 0;
        long previousPlain = 0;
        for (long offset = start; offset < end; offset += wordSize) {
            long value = Memory.word(bytes, offset, wordSize);
            long target = foreignBounds.contains(value) || !pointers.mask().isNone()
                    ? pointers.resolve(value)
                    : Location.NONE;
            if (target < 0) {
                tells |= tells(value) || (offset > start && disguises.misalignment(previousPlain, value) != 0);
            } else if (Location.offset(target) == 0 && end - start >= 2L * wordSize) {
                long after = offset + wordSize < end ? Memory.word(bytes, offset + wordSize, wordSize) : 0;
                long next = offset + 2L * wordSize < end ? Memory.word(bytes, offset + 2L * wordSize, wordSize) : 0;
                if (Shape.isConceivable(value, previous, after, next)
                        && isOwner(home.start() + offset, Location.cell(target))) {
                    found.add(home.start() + offset);
                }
            }
            previous = value;
            previousPlain = target < 0 ? value : 0;
        }
        return tells;
    }

    private boolean isOwner(long slot, int buffer) {
        long size = heap.size(buffer);
        return size >= MIN_BUFFER
                && heap.scanLength(buffer) > 0
                && Shape.at(heap.memory(), slot, size, true).isPresent();
    }

    private boolean tellsUnscanned(MemorySegment bytes, long start, long end) {
        for (long offset = start; offset + wordSize <= end; offset += wordSize) {
            if (tells(Memory.word(bytes, offset, wordSize))) {
                return true;
            }
        }
        return false;
    }

    private boolean tells(long value) {
        return foreignBounds.contains(value) ? foreign.contains(value) : disguises.untagged(value) != 0;
    }
}
