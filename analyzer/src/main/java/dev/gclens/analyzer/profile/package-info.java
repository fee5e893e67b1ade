/**
 * The allocation profiler. A {@code CellSampler} draws cells from a running process, a {@code CollectionLog} follows which
 * of them each collection keeps, and an {@code Estimate} joins them with one snapshot's account of what keeps them.
 */
@NullMarked
package dev.gclens.analyzer.profile;

import org.jspecify.annotations.NullMarked;
