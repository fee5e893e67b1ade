/** Copies a stopped process as an ELF core, into memory or a file, reading only the pages that it has touched. */
@NullMarked
package dev.gclens.image.trace.copy;

import org.jspecify.annotations.NullMarked;
