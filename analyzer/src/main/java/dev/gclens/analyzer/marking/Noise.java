package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Location;

/** Judges an interior pointer by its neighbours: among hashes, numbers or text, it is most likely one of them. */
final class Noise {
    static final Suspicion SUSPICION = new Suspicion(
            "among-numbers",
            Cause.NON_POINTER_DATA,
            Proof.LIKELY,
            "The word points at an odd place inside its target, and the words around it are numbers or text, not pointers.");

    /** Offsets below this are tags. */
    private static final int MAX_TAG = 16;

    private static final int REACH = 8;

    private final Subject subject;
    private final Heap heap;
    private final int wordSize;

    Noise(Subject subject) {
        this.subject = subject;
        this.heap = subject.heap();
        this.wordSize = subject.wordSize();
    }

    /** Whether the word at {@code slot}, which is part of {@code holder}, refers to {@code target} by accident. */
    boolean explains(Range holder, long slot, long target) {
        int offset = Location.offset(target);
        if (offset < MAX_TAG) {
            return offset % wordSize != 0 && isAmongRandomNumbers(holder, slot);
        }
        if (holder.length() < 4L * wordSize) {
            return false;
        }
        int noisy = 0;
        int hits = 0;
        int neighbours = 0;
        Range around = holder.intersection(new Range(slot - (long) REACH * wordSize, slot + (REACH + 1L) * wordSize));
        for (long at = Addresses.alignUp(around.start(), wordSize); at + wordSize <= around.end(); at += wordSize) {
            long value = subject.memory().wordOr(at, 0);
            hits += isInteriorHit(value) ? 1 : 0;
            if (at == slot || value == 0 || isInteriorHit(value)) {
                continue;
            }
            if (mayBePointer(value)) {
                return false;
            }
            neighbours++;
            noisy += isLarge(value) ? 1 : 0;
        }
        // A field's address, or a cursor into bytes, is ordinary; it takes much noise to outweigh either.
        boolean ordinary = offset % wordSize == 0
                || heap.scanLength(Location.cell(target)) == 0
                || isText(subject.memory().word(slot));
        if (neighbours == 0) {
            return !ordinary && hits >= REACH;
        }
        return ordinary ? noisy >= REACH - 1 && noisy * 4 >= neighbours * 3 : noisy >= 2 && noisy * 2 >= neighbours;
    }

    /** A low tag is as good as an exact address, unless all the words around are too irregular even for boxed floats. */
    private boolean isAmongRandomNumbers(Range holder, long slot) {
        long span = 2L * REACH * wordSize;
        if (holder.length() <= 2 * span) {
            return false;
        }
        long from = Math.clamp(
                slot - span,
                Addresses.alignUp(holder.start(), wordSize),
                Addresses.alignUp(holder.start(), wordSize)
                        + Addresses.alignDown(holder.length() - 2 * span, wordSize));
        long leadingBits = 0;
        for (long at = from; at < from + 2 * span - 2L * wordSize; at += wordSize) {
            long value = subject.memory().wordOr(at, 0);
            if (at != slot && (!isLarge(value) || mayBePointer(value))) {
                return false;
            }
            leadingBits |= 1L << (value >>> (8 * wordSize - 6));
        }
        return Long.bitCount(leadingBits) > REACH + REACH / 2;
    }

    /** A cursor would have kept its object, and no program points at an odd place in the collector's own records. */
    private boolean mayBePointer(long value) {
        boolean isCollectors =
                subject.map().is(value, Area.Use.HEAP) || subject.map().is(value, Area.Use.COLLECTOR);
        return subject.memory().mappingAt(value) != null
                && !(isCollectors && value % wordSize != 0 && heap.cellAt(value) < 0);
    }

    private boolean isInteriorHit(long value) {
        return Location.offset(heap.locate(value)) >= MAX_TAG;
    }

    /** Lengths, flags and small negative numbers sit beside real pointers all the time. */
    private boolean isLarge(long value) {
        long signed = wordSize == 8 ? value : (int) value;
        return Math.abs(signed) >= 1L << (3 * wordSize);
    }

    private boolean isText(long address) {
        long first = subject.memory().has(address, 1) ? subject.memory().unsigned(address, 1) : 0;
        return first >= ' ' && first <= '~';
    }
}
