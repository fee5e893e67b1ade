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
    private final long leastAddress;

    /** The groups whose cells are scanned, and large enough for spare capacity. */
    private final boolean[] holdsBuffers;

    private final CellSet withUnseenAddresses;
    private final List<Longs> owners;

    public Survey(Subject subject) {
        this.heap = subject.heap();
        this.pointers = subject.collector().pointers();
        this.disguises = new Disguises(subject.collector());
        this.wordSize = subject.wordSize();
        this.withUnseenAddresses = heap.noCells();
        List<Range> ranges =
                new ArrayList<>(subject.collector().territory().sections().ranges());
        for (Area area : subject.map().areas()) {
            if (area.use() == Area.Use.MALLOC || area.use() == Area.Use.MAPPING) {
                ranges.add(area.range());
            }
        }
        this.foreign = new RangeSet(ranges);
        this.foreignBounds = foreign.bounds();
        this.leastAddress = pointers.mask().isNone() ? Math.clamp(foreignBounds.start(), 1, 1L << 32) : 1;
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
    public CellSet withUnseenAddresses() {
        return withUnseenAddresses;
    }

    /** Visits the words of cells that point to a scanned buffer, and have a {@link BufferHeader} around them. */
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

    private Longs survey(int number) {
        Task task = new Task();
        int end = (int) Math.min(heap.groupCount(), (number + 1L) * GROUPS_PER_TASK);
        for (int group = number * GROUPS_PER_TASK; group < end; group++) {
            withUnseenAddresses.addBits(group, task.cellsWithAddresses(group));
        }
        return task.owners;
    }

    private boolean isAddress(long value) {
        return Long.compareUnsigned(value - foreignBounds.start(), foreignBounds.length()) < 0
                ? foreign.contains(value)
                : disguises.untagged(value) != 0 || disguises.unshifted(value) != 0;
    }

    /** One thread's part. It reads a group's cells as one run of words, a piece at a time, since cells are short. */
    private final class Task {
        private final Longs owners = new Longs();
        private final long[] words = new long[PIECE_WORDS];
        private int count;
        private long size;
        private long length;

        long cellsWithAddresses(int group) {
            int first = group * Heap.GROUP_SIZE;
            Mapping home = heap.home(first);
            size = heap.size(first);
            length = heap.scanLength(first);
            if (home == null || length < 0 || size % wordSize != 0) {
                // These are rare, so they are all read again.
                return heap.cellsIn(group);
            }
            long start = heap.address(first) - home.start();
            long bytes = size * Long.bitCount(heap.cellsIn(group));
            long cells = 0;
            for (long done = 0; done < bytes; done += (long) PIECE_WORDS * wordSize) {
                count = (int) Math.min(PIECE_WORDS, (bytes - done) / wordSize);
                Memory.words(home.bytes(), start + done, wordSize, words, 0, count);
                cells |= length == 0 ? readUnscannedPiece(done) : readPiece(first + (int) (done / size), done % size);
            }
            return cells;
        }

        /** The piece begins {@code start} bytes into its group. */
        private long readUnscannedPiece(long start) {
            long cells = 0;
            for (int i = 0; i < count; i++) {
                if (isAddress(words[i])) {
                    cells |= 1L << ((start + (long) i * wordSize) / size);
                }
            }
            return cells;
        }

        /** The hot loop. The piece begins at {@code offset} in {@code cell}. */
        private long readPiece(int cell, long offset) {
            long cells = 0;
            for (int i = 0; i < count; i++) {
                long value = words[i];
                if (value >= leastAddress || value < 0) {
                    long target = offset < length ? pointers.resolve(value) : Location.NONE;
                    if (target < 0) {
                        cells |=
                                isAddress(value) || (offset < length && isMisaligned(i, cell, offset)) ? 1L << cell : 0;
                    } else if (Location.offset(target) == 0 && holdsBuffers[Location.cell(target) >>> 6]) {
                        noteIfOwner(i, cell, offset, Location.cell(target));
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

        /** Whether a scanned word that is no reference makes an address with a neighbour that is none either. */
        private boolean isMisaligned(int i, int cell, long offset) {
            if (words[i] >>> 32 == 0) {
                return false;
            }
            long before = neighbour(i, cell, offset, -1);
            long after = neighbour(i, cell, offset, 1);
            return (offset > 0 && disguises.misalignment(before, words[i]) != 0 && pointers.resolve(before) < 0)
                    || (offset + wordSize < size
                            && disguises.misalignment(words[i], after) != 0
                            && pointers.resolve(after) < 0);
        }

        private void noteIfOwner(int i, int cell, long offset, int buffer) {
            long before = neighbour(i, cell, offset, -1);
            long after = neighbour(i, cell, offset, 1);
            if (length >= 2L * wordSize
                    && BufferHeader.isConceivable(words[i], before, after, neighbour(i, cell, offset, 2))) {
                long slot = heap.address(cell) + offset;
                if (BufferHeader.at(heap.memory(), slot, heap.size(buffer), true)
                        .isPresent()) {
                    owners.add(slot);
                }
            }
        }

        /** The word {@code distance} words from the piece's {@code i}th, or 0 if it lies outside the cell. */
        private long neighbour(int i, int cell, long offset, int distance) {
            long at = offset + (long) distance * wordSize;
            if (at < 0 || at >= size) {
                return 0;
            }
            return i + distance >= 0 && i + distance < count ? words[i + distance] : heap.word(cell, at);
        }
    }
}
