package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.model.Census;
import dev.gclens.model.Collector;

/** Says what the values of hidden words point to. */
public record Targets(Collector collector, Reachability reachability) {
    public Target of(long value) {
        int cell = cell(value);
        if (cell < 0) {
            return collector.territory().sections().contains(address(value)) ? Target.FREE : Target.NONE;
        }
        Census census = collector.census();
        if (census.internal().contains(cell)) {
            return Target.NONE;
        }
        if (reachability.presumed().contains(cell) && !census.listed().contains(cell)) {
            boolean onStack = reachability.rooted().contains(cell)
                    && !reachability.anchored().contains(cell);
            return onStack ? Target.STACK_HELD : Target.KEPT;
        }
        return census.isAllocated(cell) ? Target.LOST : Target.FREE;
    }

    /** The cell that holds the address, at whatever offset, or -1. */
    public int cell(long value) {
        return collector.heap().cellAt(address(value));
    }

    /** The distance from the start of the object as the program got it, or -1 if there is no cell. */
    public long offset(long value) {
        int cell = cell(value);
        if (cell < 0) {
            return -1;
        }
        long offset = address(value) - collector.heap().address(cell);
        return offset == 0 ? 0 : Math.abs(offset - collector.names().headerSize(cell));
    }

    /** The size of the cell, or 0. */
    public long size(long value) {
        int cell = cell(value);
        return cell < 0 ? 0 : collector.heap().size(cell);
    }

    /** Whether the value is, or in a free block could have been, an object's own address, give or take a low tag. */
    boolean isExact(long value) {
        long offset = offset(value);
        return (offset < 0 ? value % (2L * wordSize()) : offset) < wordSize();
    }

    /** A tag stays within an object's first word, and seldom has only zeros above it. A cursor points into text. */
    boolean hasLowByteReplaced(long value) {
        int cell = cell(value);
        return value % wordSize() != 0
                && (isExact(value)
                        ? (value & 0xFF) < wordSize()
                        : cell >= 0 && collector.heap().scanLength(cell) != 0);
    }

    /** Whether the value is the address of an object that is still there. */
    boolean isIntact(long value) {
        int cell = cell(value);
        return cell >= 0 && collector.census().isObject(cell) && isExact(value);
    }

    /** Whether the value points to memory that the program may have released itself. */
    public boolean isFreedByHand(long value) {
        Census.Frees frees = collector.census().frees();
        int cell = cell(value);
        return cell >= 0
                ? frees.cells().contains(cell)
                : frees.bytes() > collector.heap().largestSmall()
                        && value % collector.heap().blockSize() == 0;
    }

    private int wordSize() {
        return collector.memory().wordSize();
    }

    private long address(long value) {
        return collector.pointers().mask().apply(value);
    }
}
