package dev.gclens.analyzer.retention;

import java.util.regex.Pattern;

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

    /** Whether it has this name, or is a part of the variable that has. */
    boolean belongsTo(String variable) {
        return Pattern.compile("(?:.*::)?" + Pattern.quote(variable) + "(?:[-.+\\[].*)?")
                .matcher(name)
                .matches();
    }
}
