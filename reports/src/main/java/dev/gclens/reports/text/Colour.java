package dev.gclens.reports.text;

import dev.gclens.analyzer.result.Severity;

/** How a piece of text stands out on a terminal. The words always say the same without it. */
public enum Colour {
    NONE(""),
    BOLD("1"),
    FAINT("2"),
    RED("1;31"),
    GREEN("1;32"),
    YELLOW("1;33"),
    CYAN("1;36");

    private final String code;

    Colour(String code) {
        this.code = code;
    }

    static Colour of(Severity severity) {
        return switch (severity) {
            case ERROR -> RED;
            case WARNING -> YELLOW;
            case NOTE -> CYAN;
        };
    }

    String paint(String text) {
        return this == NONE || text.isEmpty() ? text : "\u001b[" + code + "m" + text + "\u001b[0m";
    }
}
