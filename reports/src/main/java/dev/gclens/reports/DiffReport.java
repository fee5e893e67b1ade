package dev.gclens.reports;

import dev.gclens.analyzer.result.Change;
import dev.gclens.analyzer.result.Difference;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Verdict;
import java.util.List;
import java.util.OptionalLong;

/** The difference between two named snapshots, and the growth in bytes that the user allows, if any was stated. */
public record DiffReport(String older, String newer, Difference difference, OptionalLong maxGrowth) {
    /** What grew by more than is allowed. */
    public List<Change> excesses() {
        return maxGrowth.isPresent() ? difference.grownBeyond(maxGrowth.getAsLong()) : List.of();
    }

    public Verdict verdict() {
        if (!excesses().isEmpty()) {
            return Verdict.FAIL;
        }
        boolean blind = difference.limits().stream().anyMatch(Limit::blocksVerdict);
        return blind && maxGrowth.isPresent() ? Verdict.INCOMPLETE : Verdict.PASS;
    }
}
