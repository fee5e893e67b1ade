/** Damage that the program has done to the heap. */
@NullMarked
package dev.gclens.analyzer.corruption;

import org.jspecify.annotations.NullMarked;
