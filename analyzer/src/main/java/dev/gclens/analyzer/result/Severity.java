package dev.gclens.analyzer.result;

/** How much a finding matters, worst first. */
public enum Severity implements Labelled {
    ERROR,
    WARNING,
    NOTE;

    /** Whether this is as severe as the other, or worse. */
    public boolean isAtLeast(Severity other) {
        return compareTo(other) <= 0;
    }
}
