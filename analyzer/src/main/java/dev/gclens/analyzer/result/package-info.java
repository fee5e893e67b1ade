/**
 * What an analysis gives back: immutable values that stay valid after the snapshot is closed. Names and paths in them
 * come from the snapshot, and are untrusted text.
 */
@NullMarked
package dev.gclens.analyzer.result;

import org.jspecify.annotations.NullMarked;
