package dev.gclens.analyzer.result;

import java.util.Locale;

/** An enum whose constants are written in reports and options as {@code lower-case-with-hyphens}. */
public interface Labelled {
    String name();

    default String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
