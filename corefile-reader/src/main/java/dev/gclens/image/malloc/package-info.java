/** The chunks of glibc's malloc, found without symbols. */
@NullMarked
package dev.gclens.image.malloc;

import org.jspecify.annotations.NullMarked;
