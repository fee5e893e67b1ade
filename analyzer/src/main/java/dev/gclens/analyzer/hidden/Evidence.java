package dev.gclens.analyzer.hidden;

/**
 * How well a holder's words are known to be in use.
 *
 * @param sentence why, for the report
 */
record Evidence(Strength strength, String sentence) {
    /** A run without any known owner must be this long. */
    static final int LONG_RUN = 16;

    static final Evidence OWNERLESS = strong(
            "The pointers fill the buffer from its start. No word points there, as happens when the compiler keeps the owner out of memory.");

    static final Evidence STALE = weak(
            "Such words may as well be left over from the memory's earlier use, so nothing shows that the program will read them.");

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
