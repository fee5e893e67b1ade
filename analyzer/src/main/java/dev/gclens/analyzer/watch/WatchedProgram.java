package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Retainer;
import java.util.List;
import java.util.Map;

/**
 * All the checks of the processes that ran one program.
 *
 * @param result the findings that count, one for each fingerprint, with the figures of the check that found most alive
 * @param collections how many there were, the one at the collector's start included
 * @param checks how many were made at each moment; a moment without any is absent
 * @param liveBytes about how much each collection marked, in the process whose heap was largest
 * @param retainers the largest, if the live heap was over its budget
 * @param teardown findings that do not count, because the collector could not have run while they held
 */
public record WatchedProgram(
        CheckResult result,
        int processes,
        long collections,
        Map<Moment, Long> checks,
        List<LiveBytes> liveBytes,
        List<Retainer> retainers,
        List<Finding> teardown) {

    /** What was reachable at one collection. */
    public record LiveBytes(long collection, long bytes) {}

    public long collectionsChecked() {
        return checks.getOrDefault(Moment.COLLECTION, 0L);
    }
}
