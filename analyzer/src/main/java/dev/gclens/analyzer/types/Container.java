package dev.gclens.analyzer.types;

import dev.gclens.image.Range;

/**
 * A list, slice, map or arena, as it stood.
 *
 * @param length in elements; for an arena, in bytes
 * @param capacity the length, if optimised code has dropped the capacity
 * @param live the part of the storage that may hold elements
 * @param allocator such as {@code page_allocator}; empty if the snapshot does not show it
 */
public record Container(
        String expression, String typeName, long length, long capacity, Range live, Range storage, String allocator) {}
