/** Pointers that the collector sees well enough, but whose targets the program or its finalizers release. */
@NullMarked
package dev.gclens.analyzer.dangling;

import org.jspecify.annotations.NullMarked;
