package dev.gclens.analyzer.evidence;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.model.Collector;
import dev.gclens.model.Family;
import dev.gclens.model.heap.Heap;

/** bdwgc does not clear a pointer-free cell, not even the link that its first word held on the free list. */
public record PointerFreeCells(Collector collector) implements Allocator {
    private static final int BLOCK_BITS = 12;

    @Override
    public boolean isLink(Range allocation, long slot, long value) {
        return slot == allocation.start()
                ? isOwnLink(allocation, value)
                : !cleans() && isOlderLink(allocation, slot, value);
    }

    private boolean isOwnLink(Range allocation, long firstWord) {
        Heap heap = collector.heap();
        int cell = heap.cellStartingAt(allocation.start());
        if (cell < 0 || !overwritesFirstWord(allocation)) {
            return false;
        }
        int next = heap.cellStartingAt(firstWord);
        boolean isWhole = next >= 0
                && heap.size(next) == heap.size(cell)
                && heap.kind(next).equals(heap.kind(cell));
        // Until something is freed, each list runs from a cell to the one below.
        boolean isAnyOrder =
                !collector.census().neverReused() || collector.census().frees().bytes() > 0;
        // GC_realloc takes the link along, if the program grows a cell before it has written anything.
        if (next >= 0 && heap.size(next) < heap.size(cell) && heap.kind(next).equals(heap.kind(cell))) {
            return !collector
                    .memory()
                    .anyWord(
                            new Range(allocation.start() + collector.memory().wordSize(), allocation.end()), _ -> true);
        }
        return isWhole
                ? isAnyOrder || next == cell - 1
                : isPartlyOverwritten(
                        allocation.start(), firstWord, collector.memory().wordSize());
    }

    @Override
    public boolean cleans() {
        return collector.family() instanceof Family.Bdwgc bdwgc
                && (int) collector.memory().wordOr(bdwgc.clearingFlag(), 0) != 0;
    }

    /** With interior pointers, each request is made a byte longer, so no pointer fits in a cell's last word. */
    @Override
    public boolean endsInSlack(Holder holder) {
        long last = holder.words().getLast().address();
        return last + collector.memory().wordSize() == holder.range().end()
                && collector.pointers().allInterior()
                && !collector.census().uncollectable().contains(collector.heap().cellAt(last));
    }

    /** A large object is cut from whole blocks, and an array that was there before goes on beyond its end. */
    @Override
    public boolean coversFreedArray(Holder holder) {
        Range cell = holder.range();
        return cell.length() > collector.heap().largestSmall()
                && endsInSlack(holder)
                && collector.territory().sections().contains(collector.memory().wordOr(cell.end(), 0));
    }

    /** A large object was never on a list. */
    @Override
    public boolean overwritesFirstWord(Range allocation) {
        return allocation.length() <= collector.heap().largestSmall();
    }

    /** The block was once cut into cells of another size, and the word goes on with their list, or another with the word. */
    private boolean isOlderLink(Range allocation, long slot, long value) {
        long step = value - slot;
        Memory memory = collector.memory();
        return (slot ^ value) >>> BLOCK_BITS == 0
                && step != 0
                && (slot | value) % (2L * memory.wordSize()) == 0
                && Math.abs(step) != allocation.length()
                && (memory.wordOr(slot - step, 0) == slot || memory.wordOr(value, 0) == value + step);
    }

    /**
     * A link mostly points into its own block, and a header replaces only some of its low bytes. What then reads as an
     * address is unaligned, or has a short string or a small number in those bytes.
     */
    public static boolean isPartlyOverwritten(long cell, long word, int wordSize) {
        int differingBits = Long.SIZE - Long.numberOfLeadingZeros(cell ^ word);
        int bits = Math.max(Short.SIZE, Math.ceilDiv(differingBits, Byte.SIZE) * Byte.SIZE);
        long low = word & ((1L << bits) - 1);
        // Of three bytes, the last is a flag after a number.
        boolean isSmallNumber =
                bits == Integer.SIZE ? low < 1 << 20 : low >>> Short.SIZE < 4 && (low & 0xFFFF) < 1 << 10;
        return differingBits <= BLOCK_BITS
                || (Texts.beginsWithShortString(word, wordSize)
                        && differingBits <= Byte.SIZE * (Texts.printableBytes(word) + 1))
                || (2 * bits <= Byte.SIZE * wordSize && (word % wordSize != 0 || isSmallNumber));
    }
}
