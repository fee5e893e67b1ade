package dev.gclens.analyzer.hidden;

/**
 * How well a holder's words are known to be in use.
 *
 * @param sentence why, for the report
 */
record Evidence(Strength strength, String sentence) {
    /** Strongest first. */
    enum Strength {
        /** By types. */
        PROVEN,
        STRONG,
        /** Enough if many holders are alike. */
        PLAUSIBLE,
        WEAK
    }

    static Evidence strong(String sentence) {
        return new Evidence(Strength.STRONG, sentence);
    }

    static Evidence plausible(String sentence) {
        return new Evidence(Strength.PLAUSIBLE, sentence);
    }

    static Evidence weak(String sentence) {
        return new Evidence(Strength.WEAK, sentence);
    }

    boolean isFirm() {
        return strength.compareTo(Strength.STRONG) <= 0;
    }
}
