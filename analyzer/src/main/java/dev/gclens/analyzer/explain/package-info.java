/** Answers about one address, and about each root. */
@NullMarked
package dev.gclens.analyzer.explain;

import org.jspecify.annotations.NullMarked;
