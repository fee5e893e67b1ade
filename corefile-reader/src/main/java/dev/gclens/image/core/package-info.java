/** Reads an ELF core, and puts a process image together from what the kernel tells of a process. */
@NullMarked
package dev.gclens.image.core;

import org.jspecify.annotations.NullMarked;
