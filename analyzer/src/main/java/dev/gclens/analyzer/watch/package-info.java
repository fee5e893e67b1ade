/**
 * Checks a running program: chooses the moments, keeps the cost within a share of the program's time, and decides
 * which findings count. The tracing thread only copies the process; another thread examines the copies, in order.
 */
@NullMarked
package dev.gclens.analyzer.watch;

import org.jspecify.annotations.NullMarked;
