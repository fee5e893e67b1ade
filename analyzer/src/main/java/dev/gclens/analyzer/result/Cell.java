package dev.gclens.analyzer.result;

import java.util.OptionalLong;

/**
 * One cell of the heap.
 *
 * @param type empty if unknown
 * @param retainedBytes what would be freed without it, itself included; present where that was asked for
 */
public record Cell(long address, long size, String kind, CellState state, String type, OptionalLong retainedBytes) {

    public Cell(long address, long size, String kind, CellState state, String type) {
        this(address, size, kind, state, type, OptionalLong.empty());
    }
}
