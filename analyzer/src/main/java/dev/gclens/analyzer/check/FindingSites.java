package dev.gclens.analyzer.check;

import dev.gclens.analyzer.evidence.Ruling;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Site;
import dev.gclens.analyzer.subject.AllocationSites;
import dev.gclens.analyzer.subject.Subject;
import java.util.ArrayList;
import java.util.List;

/** Gives a finding the sites that a tracer has seen. */
record FindingSites(Subject subject) {
    /** A note goes without, so that a correct program never waits for a stack to be unwound. */
    Finding addTo(Finding finding) {
        AllocationSites sites = subject.sites();
        if (!sites.wereRecorded() || finding.severity() == Severity.NOTE || finding.rule() == Rule.WASTE) {
            return finding;
        }

        long holder = finding.holder().address();
        List<Site> found = new ArrayList<>();
        if (finding.rule() != Rule.LEAK && sites.isAllocated(holder)) {
            found.add(new Site(Site.Role.HOLDER, sites.of(holder)));
        }
        // The cell that a dangling pointer leads to may be another object's by now.
        found.add(new Site(
                Site.Role.OBJECT,
                finding.rule() == Rule.DANGLING_POINTER && finding.cause() != Cause.FINALIZED
                        ? List.of()
                        : sites.commonest(finding.examples().stream().mapToLong(Long::longValue))));
        if (finding.evidence().contains(Ruling.FOLLOWED)) {
            subject.observed()
                    .followed()
                    .values()
                    .forEach(stack -> found.add(new Site(Site.Role.USE, sites.before(stack))));
        }
        return finding.withSites(found);
    }
}
