package dev.gclens.model.mark;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.model.heap.CellLayout;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Location;
import java.lang.foreign.MemorySegment;

/** Reads the references of one cell after another, without allocating. A walk can leave a cell and resume it later. */
public final class References {
    private final Heap heap;
    private final Pointers pointers;
    private final int wordSize;
    private final boolean scansOpaqueCells;
    private int cell;
    private long base;

    /** Where the cell's words are its first {@code length} bytes, at {@code start} in {@code bytes}; otherwise -1. */
    private long length;

    private long start;
    private MemorySegment bytes = MemorySegment.NULL;
    private long offset;
    private long position;
    private long target;

    /** Only keeps the compiler from dropping the reads of {@link #fetch}. */
    @SuppressWarnings("UnusedVariable")
    private long fetchedSum;

    public References(Pointers pointers) {
        this(pointers, false);
    }

    /** May take all words of a cell that only the client's mark procedure can scan, as the marker may. */
    public References(Pointers pointers, boolean scansOpaqueCells) {
        this.scansOpaqueCells = scansOpaqueCells;
        this.heap = pointers.heap();
        this.pointers = pointers;
        this.wordSize = heap.memory().wordSize();
    }

    /** Brings cells that are about to be opened into the processor's cache, all at once. */
    public void fetch(int[] cells, int from, int to) {
        for (int i = from; i < to; i++) {
            fetchedSum += heap.scanLength(cells[i]) > 0 ? heap.word(cells[i], 0) : 0;
        }
    }

    public References open(int cell) {
        return resume(cell, 0);
    }

    /** Goes on in a cell from an earlier {@link #position}. */
    public References resume(int cell, long position) {
        this.cell = cell;
        this.position = position;
        this.base = heap.address(cell);
        Mapping home = heap.home(cell);
        length = home == null ? -1 : heap.scanLength(cell);
        if (home != null) {
            bytes = home.bytes();
            start = base - home.start();
        }
        return this;
    }

    /** Moves to the cell's next reference, if it has one. */
    public boolean advance() {
        for (long at = position; at < length; at += wordSize) {
            target = pointers.resolve(Memory.word(bytes, start + at, wordSize));
            if (target >= 0) {
                offset = at;
                position = at + wordSize;
                return true;
            }
        }
        return length < 0 && advanceByLayout();
    }

    private long nextSlot() {
        long slot = heap.nextSlot(cell, position);
        return slot == CellLayout.OPAQUE && scansOpaqueCells && position + wordSize <= heap.size(cell)
                ? position
                : slot;
    }

    private boolean advanceByLayout() {
        for (offset = nextSlot(); offset >= 0; offset = nextSlot()) {
            position = offset + wordSize;
            target = pointers.resolve(heap.word(cell, offset));
            if (target >= 0) {
                return true;
            }
        }
        return false;
    }

    public int target() {
        return Location.cell(target);
    }

    /** The {@link Location} that the current reference points to. */
    public long location() {
        return target;
    }

    /** The address of the word that holds the current reference. */
    public long slot() {
        return base + offset;
    }

    public long position() {
        return position;
    }
}
