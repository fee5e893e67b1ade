package dev.gclens.analyzer.result;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** How many of the holders that were judged one rule decided, for a finding or against one. */
public record Decision(Evidence evidence, long holders) {
    /** One for each rule, in the order met. */
    public static List<Decision> summed(List<Decision> decisions) {
        Map<Evidence, Long> sums = new LinkedHashMap<>();
        decisions.forEach(decision -> sums.merge(decision.evidence, decision.holders, Long::sum));
        return sums.entrySet().stream()
                .map(sum -> new Decision(sum.getKey(), sum.getValue()))
                .toList();
    }
}
