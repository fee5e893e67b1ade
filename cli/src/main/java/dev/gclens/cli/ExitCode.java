package dev.gclens.cli;

import dev.gclens.analyzer.result.Verdict;

/** What the process's exit code says. */
final class ExitCode {
    static final int OK = 0;
    static final int FINDINGS = 1;
    static final int UNUSABLE = 2;
    static final int INCOMPLETE = 3;
    static final int PROGRAM_FAILED = 4;
    /** A fault in gclens itself, which must never pass for a finding. */
    static final int FAULT = 70;

    private ExitCode() {}

    static int of(Verdict verdict) {
        return switch (verdict) {
            case PASS -> OK;
            case FAIL -> FINDINGS;
            case INCOMPLETE -> INCOMPLETE;
        };
    }
}
