/** Paths as Graphviz graphs. The whole heap is never drawn. */
@NullMarked
package dev.gclens.reports.dot;

import org.jspecify.annotations.NullMarked;
