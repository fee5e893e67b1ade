package dev.gclens.analyzer.result;

/**
 * One cell of the heap.
 *
 * @param type empty if unknown
 */
public record Cell(long address, long size, String kind, CellState state, String type) {}
