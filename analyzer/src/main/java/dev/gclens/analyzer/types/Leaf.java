package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Type;

/**
 * The innermost value at an address of a region.
 *
 * @param path how an expression goes on from the region to the value, such as {@code ->clients[2]}
 */
record Leaf(Expression path, Type type, long start, Role role, boolean proven) {}
