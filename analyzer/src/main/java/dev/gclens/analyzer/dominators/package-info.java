/** Dominator trees of graphs whose nodes are numbers. It knows nothing of heaps. */
@NullMarked
package dev.gclens.analyzer.dominators;

import org.jspecify.annotations.NullMarked;
