/**
 * Where the kept memory is: the graph of kept objects, their types, and trees of them in which alike ones are grouped.
 */
@NullMarked
package dev.gclens.analyzer.retention;

import org.jspecify.annotations.NullMarked;
