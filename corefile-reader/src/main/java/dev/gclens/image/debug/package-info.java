/**
 * A process's frames, variables and types, from its modules' debug information. Nothing is read until it is asked for,
 * and whatever cannot be read is unknown, never an error.
 */
@NullMarked
package dev.gclens.image.debug;

import org.jspecify.annotations.NullMarked;
