package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.subject.Observed;
import dev.gclens.image.trace.copy.ProcessCopy;
import java.util.Map;

/**
 * A process as it was at one moment.
 *
 * @param isCharged whether the time that it takes comes out of the budget
 * @param followed as in {@link Observed}; not empty if it is to be examined again
 */
record Sample(Occasion occasion, ProcessCopy copy, boolean isCharged, Map<Long, Long> followed) {
    Sample following(long word, long code) {
        return new Sample(occasion, copy, false, Map.of(word, code));
    }

    Observed observed() {
        return new Observed(true, occasion.moment() == Moment.COLLECTION, followed);
    }
}
