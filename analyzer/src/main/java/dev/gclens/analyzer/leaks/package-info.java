/** Leaks: memory that is never reclaimed, though the program cannot use it. Ordinary garbage is not one. */
@NullMarked
package dev.gclens.analyzer.leaks;

import org.jspecify.annotations.NullMarked;
