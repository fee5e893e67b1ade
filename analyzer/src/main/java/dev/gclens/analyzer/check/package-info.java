/** The gate's view of a snapshot: its findings, its figures, and what it could not see. */
@NullMarked
package dev.gclens.analyzer.check;

import org.jspecify.annotations.NullMarked;
