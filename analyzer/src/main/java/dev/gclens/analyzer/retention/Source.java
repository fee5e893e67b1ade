package dev.gclens.analyzer.retention;

/**
 * A variable or another root, by a name that is the same in another run. A local of many threads is one source.
 *
 * @param isArray whether it may hold any number of references, however many it holds now
 */
record Source(String name, Standing standing, boolean isArray) {
    /** How good an explanation a source is, the best first. */
    enum Standing {
        GLOBAL,
        UNCOLLECTABLE,
        LOCAL,
        UNNAMED,
        COLLECTOR,
        DOUBTFUL,
        FINALIZATION
    }

    /** Whether the program knows it by this name. */
    boolean isNamed() {
        return standing.compareTo(Standing.LOCAL) <= 0;
    }
}
