/** Which words are references, and the one marker that follows them. */
@NullMarked
package dev.gclens.model.mark;

import org.jspecify.annotations.NullMarked;
