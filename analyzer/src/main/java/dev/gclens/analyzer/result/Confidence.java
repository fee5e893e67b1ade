package dev.gclens.analyzer.result;

/** How strong the evidence for a finding is, strongest first. */
public enum Confidence implements Labelled {
    CERTAIN,
    LIKELY,
    POSSIBLE
}
