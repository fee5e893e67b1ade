/** Little-endian ELF files of any size: headers, sections and notes. Nothing here trusts a field of the file. */
@NullMarked
package dev.gclens.image.elf;

import org.jspecify.annotations.NullMarked;
