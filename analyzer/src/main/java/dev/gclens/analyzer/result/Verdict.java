package dev.gclens.analyzer.result;

import java.util.List;

/** What a gate concludes. */
public enum Verdict implements Labelled {
    PASS,
    FAIL,
    /** Nothing fails, but too little could be seen to pass the program. */
    INCOMPLETE;

    /** Fails on a finding that is at least as severe as {@code failOn}. */
    public static Verdict of(List<Finding> findings, List<Limit> limits, Severity failOn) {
        if (findings.stream().anyMatch(finding -> finding.severity().isAtLeast(failOn))) {
            return FAIL;
        }
        return limits.stream().anyMatch(Limit::blocksVerdict) ? INCOMPLETE : PASS;
    }
}
