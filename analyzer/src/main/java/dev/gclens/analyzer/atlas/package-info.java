/** Maps of the address space and of the heap's blocks, each of a bounded size however large the process is. */
@NullMarked
package dev.gclens.analyzer.atlas;

import org.jspecify.annotations.NullMarked;
