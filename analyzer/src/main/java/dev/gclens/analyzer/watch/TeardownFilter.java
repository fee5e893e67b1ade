package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.model.Vitals;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Tells a fault from teardown, for the checks of one process in their order.
 *
 * <p>A correct program passes through states that look faulty: it takes a buffer out of the roots and then unmaps it,
 * or returns from {@code main} and leaves a table behind. No harm can come of these, because the collector runs only
 * when the program allocates or asks for it. So a finding counts only if the collector could have run while it held.
 */
final class TeardownFilter {
    /** Fingerprints that counted at the previous check. */
    private Set<String> proven = Set.of();

    /** Fingerprints that held at the previous check, and will count if they still hold after an allocation. */
    private Set<String> suspected = Set.of();

    private List<Object> previousAllocations = List.of();

    /** The findings of this check that count. */
    List<Finding> weigh(
            Circumstances circumstances,
            CheckResult result,
            Predicate<Finding> wasDropped,
            Predicate<Finding> wasFinalized) {
        List<Object> allocations = List.of(
                result.collector().collections(),
                result.collector().bytesSinceCollection(),
                result.heap().sizeBytes());
        boolean hasAllocated = !allocations.equals(previousAllocations);

        boolean isDisabled = result.collector().settings().contains(Vitals.DISABLED);

        List<Finding> counted = new ArrayList<>();
        Set<String> nowProven = new HashSet<>();
        Set<String> nowSuspected = new HashSet<>();
        for (Finding finding : result.findings()) {
            if (isDisabled && finding.rule() == Rule.INVISIBLE_POINTER) {
                continue;
            }
            // A note that has counted does not vouch for the error that teardown makes of it.
            String fingerprint = finding.fingerprint() + finding.severity();
            boolean wasSuspected = suspected.contains(fingerprint);
            if (circumstances.proves(finding)
                    || (finding.rule() == Rule.INVISIBLE_POINTER
                            && wasFinalized.test(finding)
                            && !wasDropped.test(finding))
                    || (hasAllocated
                            && (wasSuspected
                                    || (circumstances.isOnlyChanceToSee(finding) && !wasDropped.test(finding))))
                    || proven.contains(fingerprint)) {
                counted.add(finding);
                nowProven.add(fingerprint);
            } else if (wasSuspected || !circumstances.mayEnd(finding)) {
                nowSuspected.add(fingerprint);
            }
        }
        proven = nowProven;
        suspected = nowSuspected;
        previousAllocations = allocations;
        return counted;
    }
}
