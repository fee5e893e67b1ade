package dev.gclens.analyzer.gate;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * The terms on which results pass.
 *
 * @param failOn the mildest severity that fails
 * @param maxLiveBytes the budget for each result's reachable bytes
 */
public record Gate(List<Suppression> entries, Severity failOn, OptionalLong maxLiveBytes) {
    public static final Gate DEFAULT = new Gate(List.of(), Severity.ERROR, OptionalLong.empty());

    /** Judges one result. The source names its snapshot. */
    public GateReport judge(String source, CheckResult result) {
        return judge(List.of(new Checked(source, result)), List.of());
    }

    /** Judges results together, so that an entry is unused only if none of them needs it. */
    public GateReport judge(List<Checked> results, List<Limit> generalLimits) {
        SuppressionIndex index = new SuppressionIndex(
                entries,
                results.stream()
                        .flatMap(checked -> checked.result().findings().stream())
                        .toList());
        List<Judgement> judgements = new ArrayList<>();
        for (Checked checked : results) {
            judgements.add(judge(checked, index));
        }
        return new GateReport(List.copyOf(judgements), List.copyOf(generalLimits), index.unused(), failOn);
    }

    public boolean isOverBudget(CheckResult result) {
        return result.heap().reachable().bytes() > maxLiveBytes.orElse(Long.MAX_VALUE);
    }

    private Judgement judge(Checked checked, SuppressionIndex index) {
        CheckResult result = checked.result();
        List<Finding> open = new ArrayList<>();
        List<Judgement.Suppressed> suppressed = new ArrayList<>();
        for (Finding finding : result.findings()) {
            Suppression entry = index.accept(finding);
            if (entry == null) {
                open.add(finding);
            } else {
                suppressed.add(new Judgement.Suppressed(finding, entry));
            }
        }
        List<String> broken = brokenBudgets(result.heap().reachable().bytes(), checked.retainers());
        Verdict verdict = broken.isEmpty() ? Verdict.of(open, result.limits(), failOn) : Verdict.FAIL;
        return new Judgement(checked.source(), result, List.copyOf(open), List.copyOf(suppressed), broken, verdict);
    }

    private List<String> brokenBudgets(long liveBytes, List<Retainer> retainers) {
        long budget = maxLiveBytes.orElse(Long.MAX_VALUE);
        if (liveBytes <= budget) {
            return List.of();
        }
        return List.of("the live heap is " + Quantities.bytes(liveBytes) + ", which is "
                + Quantities.bytes(liveBytes - budget) + " over the budget of " + Quantities.bytes(budget)
                + retainers.stream()
                        .findFirst()
                        .map(largest -> "; " + largest.name() + " retains the most, "
                                + Quantities.bytes(largest.retained().bytes()))
                        .orElse(""));
    }
}
