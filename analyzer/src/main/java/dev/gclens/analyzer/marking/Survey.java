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
    private static final long MIN_BUFFER = 64;

    private static final int GROUPS_PER_TASK = CellSet.PAGE_GROUPS;
    private static final int PIECE_WORDS = 512;

    private final Heap heap;
    private final Pointers pointers;
    private final Disguises disguises;
    private final RangeSet foreign;
    private final Range foreignBounds;
    private final int wordSize;

    /** No value below this is an address, or part of one. */
    private final long leastTelling;

    /** The groups whose cells are scanned, and large enough for spare capacity. */
    private final boolean[] holdsBuffers;

    private final CellSet telling;
    private final List<Longs> owners;

    Survey(Subject subject) {
        this.heap = subject.heap();
        this.pointers = subject.collector().pointers();
        this.disguises = new Disguises(subject.collector());
        this.wordSize = subject.wordSize();
        this.telling = heap.noCells();
        List<Range> ranges =
                new ArrayList<>(subject.collector().territory().sections().ranges());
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
        this.leastTelling = pointers.mask().isNone() ? Math.clamp(foreignBounds.start(), 1, 1L << 32) : 1;
        this.holdsBuffers = new boolean[heap.groupCount()];
        for (int group = 0; group < holdsBuffers.length; group++) {
            holdsBuffers[group] = isBuffer(heap, group * Heap.GROUP_SIZE);
        }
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

    static boolean isBuffer(Heap heap, int cell) {
        return heap.size(cell) >= MIN_BUFFER && heap.scanLength(cell) > 0;
    }

    private Longs survey(int task) {
        Longs found = new Longs();
        long[] words = new long[PIECE_WORDS];
        int end = (int) Math.min(heap.groupCount(), (task + 1L) * GROUPS_PER_TASK);
        for (int group = task * GROUPS_PER_TASK; group < end; group++) {
            telling.addBits(group, surveyGroup(group, words, found));
        }
        return found;
    }

    private long surveyGroup(int group, long[] words, Longs found) {
        int first = group * Heap.GROUP_SIZE;
        Mapping home = heap.home(first);
        long size = heap.size(first);
        if (home == null || heap.scanLength(first) < 0 || size % wordSize != 0) {
            // These are rare, so they are all read again.
            return heap.cellsIn(group);
        }
        long start = heap.address(first) - home.start();
        long bytes = size * Long.bitCount(heap.cellsIn(group));
        long cells = 0;
        for (long done = 0; done < bytes; done += (long) PIECE_WORDS * wordSize) {
            int count = (int) Math.min(PIECE_WORDS, (bytes - done) / wordSize);
            Memory.words(home.bytes(), start + done, wordSize, words, count);
            cells |= surveyPiece(words, count, first + (int) (done / size), done % size, found);
        }
        return cells;
    }

    /** The hot loop, which is flat since cells are short. Returns the telling ones of the cells from {@code cell} on. */
    private long surveyPiece(long[] words, int count, int cell, long offset, Longs found) {
        long size = heap.size(cell);
        long length = heap.scanLength(cell);
        long cells = 0;
        for (int i = 0; i < count; i++) {
            long value = words[i];
            if (value >= leastTelling || value < 0) {
                long target = offset < length ? pointers.resolve(value) : Location.NONE;
                if (target < 0) {
                    cells |= tells(value) || (offset < length && isMisaligned(cell, offset, value)) ? 1L << cell : 0;
                } else if (holdsBuffers[Location.cell(target) >>> 6] && Location.offset(target) == 0) {
                    noteIfOwner(cell, offset, value, Location.cell(target), found);
                }
            }
            offset += wordSize;
            if (offset == size) {
                offset = 0;
                cell++;
            }
        }
        return cells;
    }

    /** Whether a scanned word that is no reference makes an address with a neighbour. */
    private boolean isMisaligned(int cell, long offset, long value) {
        return value >>> 32 != 0
                && (makesAddress(cell, offset - wordSize, value, true)
                        || makesAddress(cell, offset + wordSize, value, false));
    }

    private boolean makesAddress(int cell, long neighbourOffset, long value, boolean neighbourIsFirst) {
        if (neighbourOffset < 0 || neighbourOffset >= heap.scanLength(cell)) {
            return false;
        }
        long neighbour = heap.word(cell, neighbourOffset);
        int bytes =
                neighbourIsFirst ? disguises.misalignment(neighbour, value) : disguises.misalignment(value, neighbour);
        return bytes != 0 && pointers.resolve(neighbour) < 0;
    }

    private void noteIfOwner(int cell, long offset, long value, int buffer, Longs found) {
        long length = heap.scanLength(cell);
        long before = offset > 0 ? heap.word(cell, offset - wordSize) : 0;
        long after = offset + wordSize < length ? heap.word(cell, offset + wordSize) : 0;
        long next = offset + 2L * wordSize < length ? heap.word(cell, offset + 2L * wordSize) : 0;
        long slot = heap.address(cell) + offset;
        if (length >= 2L * wordSize
                && Shape.isConceivable(value, before, after, next)
                && Shape.at(heap.memory(), slot, heap.size(buffer), true).isPresent()) {
            found.add(slot);
        }
    }

    private boolean tells(long value) {
        return foreignBounds.contains(value) ? foreign.contains(value) : disguises.untagged(value) != 0;
    }
}
