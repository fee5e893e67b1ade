/**
 * The library's entry point: {@link dev.gclens.analyzer.Snapshot}. What it returns is in {@code result}, and
 * {@code gate} applies suppressions and baselines. The other packages are its workings, and may change.
 */
@NullMarked
package dev.gclens.analyzer;

import org.jspecify.annotations.NullMarked;
