package dev.gclens.analyzer.grading;

import dev.gclens.analyzer.result.Confidence;

/** How well a finding is shown, the best first. */
public enum Proof {
    CERTAIN,
    LIKELY,
    /** Neither proved nor refuted. */
    OPEN,
    /** Rests on a resemblance, or on code that the snapshot does not show. It never warns. */
    GUESS;

    public Confidence confidence() {
        return switch (this) {
            case CERTAIN -> Confidence.CERTAIN;
            case LIKELY -> Confidence.LIKELY;
            case OPEN, GUESS -> Confidence.POSSIBLE;
        };
    }

    public boolean isProved() {
        return this == CERTAIN || this == LIKELY;
    }

    public Proof atBest(Proof limit) {
        return compareTo(limit) >= 0 ? this : limit;
    }
}
