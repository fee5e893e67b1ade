package dev.gclens.model.mark;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.model.heap.CellLayout;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Location;
import dev.gclens.model.roots.Root;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Marks all that given cells reach. It may be fed and drained again and again, so that an analysis marks in stages.
 *
 * <p>Cells that await scanning are bits in a grey bitmap, and the queue holds that bitmap's non-zero words. Neighbours
 * are thus scanned together, which spares most cache and TLB misses, and no shape of heap can overflow the queue.
 */
public final class Marker {
    private final Heap heap;
    private final Pointers pointers;
    private final int wordSize;
    private final CellSet marks;
    private final long[] grey;
    private final int[] queue;
    private final CellSet opaque;
    private int head;
    private int tail;
    private boolean lackedMemory;
    private boolean scansOpaqueCells;
    private @Nullable EdgeFilter filter;

    /** Hears of the cells that a drain has scanned, each once. */
    @FunctionalInterface
    public interface Listener {
        void scanned(int group, long cells);
    }

    /** Goes on from {@code marks}, which it changes. */
    public Marker(Pointers pointers, CellSet marks) {
        this.heap = pointers.heap();
        this.pointers = pointers;
        this.wordSize = heap.memory().wordSize();
        this.marks = marks;
        this.grey = new long[heap.groupCount()];
        this.queue = new int[heap.groupCount() + 1];
        this.opaque = heap.noCells();
    }

    /** A marker that has done all that this one has, and goes its own way. This one must be drained. */
    public Marker fork() {
        Marker fork = new Marker(pointers, marks.copy());
        fork.opaque.addAll(opaque);
        fork.lackedMemory = lackedMemory;
        fork.scansOpaqueCells = scansOpaqueCells;
        return fork;
    }

    public CellSet marks() {
        return marks;
    }

    /** The cells met so far that only the client's own mark procedure can scan. */
    public CellSet opaqueCells() {
        return opaque;
    }

    /** Whether the snapshot lacked words that should have been scanned. */
    public boolean lackedMemory() {
        return lackedMemory;
    }

    public void filterBy(@Nullable EdgeFilter filter) {
        this.filter = filter;
    }

    /** Marks a cell, to be scanned by the next drain. Does nothing for -1. */
    public void mark(int cell) {
        if (cell >= 0 && marks.add(cell)) {
            int group = cell >>> 6;
            long waiting = grey[group];
            grey[group] = waiting | 1L << cell;
            if (waiting == 0) {
                queue[tail] = group;
                tail = tail + 1 == queue.length ? 0 : tail + 1;
            }
        }
    }

    /** Marks what a root refers to. */
    public void markFrom(Root root) {
        root.forEachWord(heap.memory(), (slot, value) -> mark(Location.cell(pointers.resolve(root, value))));
    }

    /** Marks what a cell refers to, and not the cell itself. */
    public void markContents(int cell) {
        long base = heap.address(cell);
        boolean suspect = filter != null && filter.suspects().contains(cell);
        long offset = heap.nextSlot(cell, 0);
        if (offset >= 0 && heap.home(cell) == null && !heap.memory().has(base, heap.size(cell))) {
            lackedMemory = true;
        }
        for (; offset >= 0; offset = heap.nextSlot(cell, offset + wordSize)) {
            follow(cell, base + offset, heap.word(cell, offset), suspect);
        }
        if (offset == CellLayout.OPAQUE) {
            opaque.add(cell);
            if (scansOpaqueCells) {
                markWhole(cell);
            }
        }
    }

    /** Marks what any word of a cell refers to, whatever its layout says. */
    public void markWhole(int cell) {
        heap.memory().forEachWord(heap.range(cell), (slot, value) -> mark(Location.cell(pointers.resolve(value))));
    }

    /** Takes all words of the opaque cells as references, from now on and for those already met. */
    public void scanOpaqueCellsWhole() {
        scansOpaqueCells = true;
        opaque.forEach(this::markWhole);
    }

    public void drain() {
        drain((group, cells) -> {});
    }

    /** Scans until no marked cell is left unscanned. */
    public void drain(Listener listener) {
        while (head != tail) {
            int group = queue[head];
            head = head + 1 == queue.length ? 0 : head + 1;
            listener.scanned(group, scanGroup(group));
        }
    }

    private long scanGroup(int group) {
        int first = group * Heap.GROUP_SIZE;
        long length = heap.scanLength(first);
        Mapping home = heap.home(first);
        long suspects = filter == null ? 0 : filter.suspects().bits(group);
        long scanned = 0;
        // The grey bits stay set while their cells are scanned, so that the group does not queue itself.
        for (long batch = grey[group]; batch != 0; batch = grey[group] &= ~batch) {
            scanned |= batch;
            long plain = home == null || length < 0 ? 0 : batch & ~suspects;
            if (home != null && plain != 0 && length > 0) {
                scanPrefixes(first, plain, length, home);
            }
            for (long rest = length == 0 ? 0 : batch & ~plain; rest != 0; rest &= rest - 1) {
                markContents(CellSet.lowest(group, rest));
            }
        }
        return scanned;
    }

    /** The hot loop: nearly all cells are scanned from their base for a length that their block fixes. */
    private void scanPrefixes(int first, long cells, long length, Mapping home) {
        MemorySegment bytes = home.bytes();
        long origin = home.start();
        long firstOffset = heap.address(first) - origin;
        long size = heap.size(first);
        for (; cells != 0; cells &= cells - 1) {
            int index = Long.numberOfTrailingZeros(cells);
            long start = firstOffset + index * size;
            for (long offset = start; offset != start + length; offset += wordSize) {
                follow(first + index, origin + offset, Memory.word(bytes, offset, wordSize), false);
            }
        }
    }

    private void follow(int holder, long slot, long value, boolean suspect) {
        long target = pointers.resolve(value);
        if (target < 0 || marks.contains(Location.cell(target))) {
            return;
        }
        if (filter == null || (!suspect && Location.offset(target) == 0) || filter.follows(holder, slot, target)) {
            mark(Location.cell(target));
        }
    }
}
