/**
 * The library's entry point: {@link dev.gclens.analyzer.Snapshot}. What it returns is in {@code result}, and
 * {@code gate} applies suppressions and baselines. Apart from those, {@code atlas}, {@code diff} and {@code watch}, the
 * packages are its workings, and may change.
 */
@NullMarked
package dev.gclens.analyzer;

import org.jspecify.annotations.NullMarked;
