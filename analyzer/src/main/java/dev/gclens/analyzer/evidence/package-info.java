/**
 * Judges whether the program still means the words that the collector cannot see. The {@code Facts} about a holder are
 * gathered once, each {@code Refutation} and {@code Support} reads them, and the {@code Judge} combines their answers.
 * Finding the holders is not done here.
 */
@NullMarked
package dev.gclens.analyzer.evidence;

import org.jspecify.annotations.NullMarked;
