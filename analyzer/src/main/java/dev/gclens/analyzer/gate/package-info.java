/**
 * Decides whether results pass: which findings are accepted, by suppression or baseline, and which budgets hold. It
 * reads results only, never a snapshot.
 */
@NullMarked
package dev.gclens.analyzer.gate;

import org.jspecify.annotations.NullMarked;
