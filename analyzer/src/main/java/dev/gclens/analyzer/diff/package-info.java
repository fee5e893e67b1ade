/** Compares two snapshots by their profiles alone, so that only one need be open at a time. */
@NullMarked
package dev.gclens.analyzer.diff;

import org.jspecify.annotations.NullMarked;
