package dev.gclens.analyzer.types;

import dev.gclens.image.Range;

/**
 * A member or an element that has no parts of its own, or whose parts the types do not tell.
 *
 * @param name the way to it from its variable or object, such as {@code .clients[2]}
 * @param text a number or a string as the source would write it, which is the program's data; or empty
 */
public record TypedValue(Range range, String name, String typeName, Role role, String text) {}
