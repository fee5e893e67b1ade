package dev.gclens.analyzer.gate;

import dev.gclens.analyzer.result.Decision;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Verdict;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * What the gate made of all its results.
 *
 * @param generalLimits those that belong to no one result, such as a file that could not be read
 * @param unused the entries that accepted no finding
 */
public record GateReport(
        List<Judgement> judgements, List<Limit> generalLimits, List<Suppression> unused, Severity failOn) {

    /** A finding, and the result that it belongs to. */
    public record Located(Finding finding, Judgement judgement) {}

    public Verdict verdict() {
        Optional<Judgement> worst = worst();
        if (worst.isPresent() && worst.get().verdict() != Verdict.PASS) {
            return worst.get().verdict();
        }
        return worst.isEmpty() ? Verdict.INCOMPLETE : Verdict.of(List.of(), generalLimits, failOn);
    }

    /** The first result that fails, or else the first that is incomplete, or else the first. */
    public Optional<Judgement> worst() {
        for (Verdict verdict : List.of(Verdict.FAIL, Verdict.INCOMPLETE, Verdict.PASS)) {
            for (Judgement judgement : judgements) {
                if (judgement.verdict() == verdict) {
                    return Optional.of(judgement);
                }
            }
        }
        return Optional.empty();
    }

    public boolean fails(Finding finding) {
        return finding.severity().isAtLeast(failOn);
    }

    /** The findings of all results that no entry accepts, worst first. */
    public List<Located> findings() {
        List<Located> all = new ArrayList<>();
        for (Judgement judgement : judgements) {
            for (Finding finding : judgement.findings()) {
                all.add(new Located(finding, judgement));
            }
        }
        all.sort(Comparator.comparing(located -> located.finding().severity()));
        return all;
    }

    public List<Judgement.Suppressed> suppressed() {
        List<Judgement.Suppressed> all = new ArrayList<>();
        for (Judgement judgement : judgements) {
            all.addAll(judgement.suppressed());
        }
        return all;
    }

    public List<String> brokenBudgets() {
        List<String> all = new ArrayList<>();
        for (Judgement judgement : judgements) {
            for (String sentence : judgement.brokenBudgets()) {
                all.add(prefix(judgement) + sentence);
            }
        }
        return all;
    }

    /** Every limit. One that blocks a verdict names its source, and the others are given once. */
    public List<Limit> limits() {
        Set<Limit> all = new LinkedHashSet<>(generalLimits);
        for (Judgement judgement : judgements) {
            for (Limit limit : judgement.result().limits()) {
                all.add(limit.blocksVerdict() ? new Limit(prefix(judgement) + limit.text(), true) : limit);
            }
        }
        return List.copyOf(all);
    }

    private String prefix(Judgement judgement) {
        return judgements.size() > 1 ? judgement.source() + ": " : "";
    }

    /** For each rule, how many holders it decided in all results. */
    public List<Decision> decisions() {
        return Decision.summed(judgements.stream()
                .flatMap(judgement -> judgement.result().decisions().stream())
                .toList());
    }
}
