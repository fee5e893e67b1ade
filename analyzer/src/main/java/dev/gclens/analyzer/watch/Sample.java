package dev.gclens.analyzer.watch;

import dev.gclens.image.trace.copy.ProcessCopy;

/**
 * A process as it was at one moment.
 *
 */
record Sample(Occasion occasion, ProcessCopy copy, Terms terms) {
    /** Who pays for it, and how far it is examined. */
    enum Terms {
        FREE,
        /** The time that it takes comes out of the budget. */
        CHARGED,
        /** A collection beyond the budget. It gets the full check only if {@link Triage} asks for that. */
        SCREENED
    }
}
