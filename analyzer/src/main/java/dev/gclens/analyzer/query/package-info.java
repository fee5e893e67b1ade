/** Walks a heap that is loaded once: an object with its fields and referrers, listings, and search. */
@NullMarked
package dev.gclens.analyzer.query;

import org.jspecify.annotations.NullMarked;
