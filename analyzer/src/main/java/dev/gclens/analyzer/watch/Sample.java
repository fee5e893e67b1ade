package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.subject.Observed;
import dev.gclens.image.CallStack;
import dev.gclens.image.trace.copy.ProcessCopy;
import java.util.Map;

/**
 * A process as it was at one moment.
 *
 * @param isCharged whether the time that it takes comes out of the budget
 * @param observed if it has a word that was followed, the sample is being examined again
 */
record Sample(Circumstances circumstances, ProcessCopy copy, boolean isCharged, Observed observed) {
    Sample following(long word, CallStack.Copied stack) {
        return new Sample(
                circumstances,
                copy,
                false,
                new Observed(
                        true,
                        observed.isAtEndOfMarking(),
                        observed.isJemallocZeroing(),
                        Map.of(word, stack),
                        observed.allocations()));
    }
}
