package dev.gclens.analyzer.gate;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a suppression file or a baseline. It accepts the findings that meet all its conditions; a condition that
 * is null or empty is always met.
 *
 * @param origin as in {@code gclens.supp:12}
 * @param holder text that the holder's name contains, in which {@code *} stands for any characters
 * @param fingerprint in lower case
 * @param severity the worst that is accepted
 */
public record Suppression(
        String origin,
        @Nullable Rule rule,
        @Nullable Cause cause,
        String holder,
        String fingerprint,
        Severity severity,
        String reason) {

    /** Whether the finding meets all conditions but that of the fingerprint. */
    boolean describes(Finding finding) {
        return (rule == null || rule == finding.rule())
                && (cause == null || cause == finding.cause())
                && severity.isAtLeast(finding.severity())
                && holderMatches(finding.holder().name());
    }

    private boolean holderMatches(String name) {
        int from = 0;
        for (String piece : holder.split("\\*", -1)) {
            int found = name.indexOf(piece, from);
            if (found < 0) {
                return false;
            }
            from = found + piece.length();
        }
        return true;
    }
}
