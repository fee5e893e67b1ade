package dev.gclens.analyzer.types;

import java.util.OptionalLong;

/**
 * What an expression denotes.
 *
 * @param address 0 if it lives in registers
 * @param pointsTo a pointer's value, or the start of a container's storage
 */
public record Place(long address, long size, String typeName, OptionalLong pointsTo) {}
