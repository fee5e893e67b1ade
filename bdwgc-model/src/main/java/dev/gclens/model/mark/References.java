package dev.gclens.model.mark;

import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Location;

/** Reads the references of one cell after another, without allocating. A walk can leave a cell and resume it later. */
public final class References {
    private final Heap heap;
    private final Pointers pointers;
    private final int wordSize;
    private int cell;
    private long offset;
    private long position;
    private long target;

    public References(Pointers pointers) {
        this.heap = pointers.heap();
        this.pointers = pointers;
        this.wordSize = heap.memory().wordSize();
    }

    public References open(int cell) {
        return resume(cell, 0);
    }

    /** Goes on in a cell from an earlier {@link #position}. */
    public References resume(int cell, long position) {
        this.cell = cell;
        this.position = position;
        return this;
    }

    /** Moves to the cell's next reference, if it has one. */
    public boolean advance() {
        for (offset = heap.nextSlot(cell, position); offset >= 0; offset = heap.nextSlot(cell, position)) {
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
        return heap.address(cell) + offset;
    }

    public long position() {
        return position;
    }
}
