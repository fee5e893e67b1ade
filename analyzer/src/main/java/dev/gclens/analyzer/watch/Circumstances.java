package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.image.Range;
import java.util.List;

/**
 * What a process was doing when it was copied.
 *
 * @param unmapping what its threads were about to unmap
 * @param seesAllocations whether its allocations can be watched at all
 */
record Circumstances(Moment moment, List<Range> unmapping, boolean seesAllocations) {
    /** Whether this one check proves that the collector could run while the finding held. */
    boolean proves(Finding finding) {
        if (finding.rule() == Rule.HEAP_CORRUPTION || finding.rule() == Rule.WASTE) {
            // A program may well waste memory for a while.
            return finding.rule() == Rule.HEAP_CORRUPTION || moment == Moment.EXIT || moment == Moment.CRASH;
        }
        if (finding.cause() == Cause.UNFREED && moment == Moment.EXIT) {
            // Nothing will free it now.
            return true;
        }
        boolean isAtWork = moment == Moment.COLLECTION || moment == Moment.ALLOCATION || moment == Moment.CRASH;
        // An ending thread has unregistered some time ago, and others may have collected since.
        boolean wasCollected = finding.rule() == Rule.DANGLING_POINTER
                && moment != Moment.THREAD_EXIT
                && finding.cause() != Cause.FREED
                && finding.cause() != Cause.FINALIZED;
        // The allocation may be the very one that replaces what was freed.
        return wasCollected
                || (isAtWork && !unmapsHolderOf(finding) && (finding.cause() != Cause.FREED || moment == Moment.CRASH));
    }

    /** Whether the finding may be part of what the program is letting go of. */
    boolean mayEnd(Finding finding) {
        return finding.rule() == Rule.WASTE
                || moment == Moment.UNMAP
                || moment == Moment.THREAD_EXIT
                || moment == Moment.EXIT
                || unmapsHolderOf(finding);
    }

    /** Without watchpoints, a short test shows its mistake only here, so it cannot have the benefit of the doubt. */
    boolean isOnlyChanceToSee(Finding finding) {
        return !seesAllocations && unmapsHolderOf(finding);
    }

    /** One thread may be tearing down while another allocates. */
    private boolean unmapsHolderOf(Finding finding) {
        return unmapping.stream()
                .anyMatch(range -> range.contains(finding.holder().address()));
    }
}
