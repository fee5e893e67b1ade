/**
 * Reads DWARF through elfutils' libdw, in a child JVM, so that a crash or a hang costs only names. The child sees files
 * and never the process: its addresses are the file's, and it hands back expressions for the parent to evaluate.
 *
 * <p>{@link dev.gclens.image.debug.dwarf.DwarfProcess} and the public records are all that the parent loads.
 */
@NullMarked
package dev.gclens.image.debug.dwarf;

import org.jspecify.annotations.NullMarked;
