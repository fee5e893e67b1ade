/**
 * Invisible and dangling pointers: words that the program can reach and the collector does not see. Most memory is full
 * of stale pointers, so the work is in telling which holders are alive, and which of their words were put there on
 * purpose.
 */
@NullMarked
package dev.gclens.analyzer.hidden;

import org.jspecify.annotations.NullMarked;
