/** Finds whichever collector a process has. */
@NullMarked
package dev.gclens.model.open;

import org.jspecify.annotations.NullMarked;
