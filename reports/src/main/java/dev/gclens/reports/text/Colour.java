package dev.gclens.reports.text;

import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Verdict;

/** How a piece of text stands out on a terminal. The words always say the same without it. */
enum Colour {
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

    static Colour of(Verdict verdict) {
        return switch (verdict) {
            case PASS -> GREEN;
            case FAIL -> RED;
            case INCOMPLETE -> YELLOW;
        };
    }

    String paint(String text) {
        return this == NONE || text.isEmpty() ? text : "\u001b[" + code + "m" + text + "\u001b[0m";
    }
}
