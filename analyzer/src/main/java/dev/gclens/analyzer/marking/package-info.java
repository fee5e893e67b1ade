/**
 * Marks a heap in stages, so that each finding can claim what it alone is about: first what trusted references keep,
 * then what hidden holders do, then what only doubtful words do.
 */
@NullMarked
package dev.gclens.analyzer.marking;

import org.jspecify.annotations.NullMarked;
