/**
 * Names from ELF symbol tables. They need neither debug information nor libdw, so they are the same on every machine
 * that has the program's files.
 */
@NullMarked
package dev.gclens.image.symbol;

import org.jspecify.annotations.NullMarked;
