package dev.gclens.analyzer.watch;

import dev.gclens.image.Range;
import dev.gclens.image.trace.copy.ProcessCopy;
import java.util.List;

/**
 * A process as it was at one moment.
 *
 * @param unmapping what its threads were about to unmap
 * @param isCharged whether the time that it takes comes out of the budget
 */
record Sample(Moment moment, ProcessCopy copy, List<Range> unmapping, boolean isCharged) {}
