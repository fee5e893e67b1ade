package dev.gclens.analyzer;

import dev.gclens.analyzer.load.Settings;

/** How {@code run} and {@code profile} get at what {@link Options} keeps from the library's users. No part of the API. */
public final class Internals {

    private Internals() {}

    public static Settings settingsOf(Options options) {
        return options.settings;
    }
}
