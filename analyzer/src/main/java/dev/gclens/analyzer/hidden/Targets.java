package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.Census;
import dev.gclens.model.heap.CellSet;

/** Judges the values of hidden words against the marks so far. */
record Targets(Subject subject, CellSet marks) {
    Target of(long value) {
        int cell = cell(value);
        if (cell < 0) {
            boolean inHeap = subject.collector().territory().sections().contains(address(value));
            return inHeap && value % subject.wordSize() == 0 ? Target.FREE : Target.NONE;
        }
        Census census = subject.census();
        if (census.internal().contains(cell)) {
            return Target.NONE;
        }
        if (marks.contains(cell) && !census.listed().contains(cell)) {
            return Target.KEPT;
        }
        return census.isAllocated(cell) ? Target.LOST : Target.FREE;
    }

    /** The cell that holds the address, at whatever offset, or -1. */
    int cell(long value) {
        return subject.heap().cellAt(address(value));
    }

    /** The distance from the start of the object as the program got it, or -1 if there is no cell. */
    long offset(long value) {
        int cell = cell(value);
        if (cell < 0) {
            return -1;
        }
        long offset = address(value) - subject.heap().address(cell);
        return offset == 0 ? 0 : Math.abs(offset - subject.collector().names().headerSize(cell));
    }

    /** Whether the value is an object's own address, give or take a low tag. A stray number rarely is. */
    boolean isExact(long value) {
        long offset = offset(value);
        return offset >= 0 && offset < subject.wordSize();
    }

    /** The size of the cell, or 0. */
    long size(long value) {
        int cell = cell(value);
        return cell < 0 ? 0 : subject.heap().size(cell);
    }

    private long address(long value) {
        return subject.collector().pointers().mask().apply(value);
    }
}
