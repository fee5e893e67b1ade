package dev.gclens.analyzer.gate;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Verdict;
import java.util.List;

/**
 * What the gate made of one result.
 *
 * @param findings those that no entry accepts, worst first
 * @param brokenBudgets a sentence for each
 */
public record Judgement(
        String source,
        CheckResult result,
        List<Finding> findings,
        List<Suppressed> suppressed,
        List<String> brokenBudgets,
        Verdict verdict) {

    /** A finding, and the first entry that accepts it. */
    public record Suppressed(Finding finding, Suppression entry) {}
}
