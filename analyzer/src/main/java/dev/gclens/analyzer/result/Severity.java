package dev.gclens.analyzer.result;

/** How much a finding matters, worst first. */
public enum Severity implements Labelled {
    ERROR,
    WARNING,
    NOTE
}
