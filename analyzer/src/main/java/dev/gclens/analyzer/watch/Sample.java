package dev.gclens.analyzer.watch;

import dev.gclens.image.trace.copy.ProcessCopy;

/**
 * A process as it was at one moment.
 *
 * @param isCharged whether the time that it takes comes out of the budget
 */
record Sample(Occasion occasion, ProcessCopy copy, boolean isCharged) {}
