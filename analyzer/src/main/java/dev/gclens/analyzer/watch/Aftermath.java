package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import java.util.List;

/**
 * Tells what a premature free has led to from a mistake of its own, in a process that went on to crash. Once a
 * collection has freed objects that the program uses, any memory may be overwritten.
 */
final class Aftermath {
    private static final String REMARK =
            " It showed only after a collection had freed objects that the program uses, and may be a consequence.";

    private final boolean hasCrashed;
    private boolean hasFreedEarly;

    Aftermath(boolean hasCrashed) {
        this.hasCrashed = hasCrashed;
    }

    /** For each check, in order. An error that may be a consequence becomes a warning. */
    List<Finding> weigh(Moment moment, List<Finding> findings) {
        boolean isLate = hasCrashed && hasFreedEarly;
        hasFreedEarly |= moment == Moment.COLLECTION && findings.stream().anyMatch(Aftermath::isPrematureFree);
        return findings.stream()
                .map(finding -> isLate && (moment == Moment.CRASH || finding.cause() == Cause.FREE_LIST)
                        ? asConsequence(finding)
                        : finding)
                .toList();
    }

    private static boolean isPrematureFree(Finding finding) {
        return finding.severity() == Severity.ERROR
                && (finding.rule() == Rule.INVISIBLE_POINTER || finding.rule() == Rule.DANGLING_POINTER);
    }

    private static Finding asConsequence(Finding finding) {
        return finding.severity() == Severity.ERROR
                ? new Finding(
                        finding.rule(),
                        finding.cause(),
                        Severity.WARNING,
                        finding.confidence(),
                        finding.stake(),
                        finding.identity(),
                        finding.headline(),
                        finding.message() + REMARK,
                        finding.evidence(),
                        finding.fix(),
                        finding.holder(),
                        finding.examples(),
                        finding.path(),
                        finding.sites())
                : finding;
    }
}
