/**
 * Finds bdwgc in a process image, from the shape of its tables alone. Symbols add detail where there are any, but are
 * never the way in. Each table is checked against the others, and a layout that fails a check is refused, not guessed.
 */
@NullMarked
package dev.gclens.model.bdwgc;

import org.jspecify.annotations.NullMarked;
