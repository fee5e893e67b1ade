package dev.gclens.analyzer.check;

import dev.gclens.analyzer.doubtful.FalseRetentions;
import dev.gclens.analyzer.hidden.HiddenPointers;
import dev.gclens.analyzer.hidden.UnpinnedTargets;
import dev.gclens.analyzer.leaks.Leaks;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Stages;
import dev.gclens.analyzer.marking.Suspicion;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Confidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;

/**
 * Runs the stages that follow the trusted ones, in the order that gives each object to the finding that matters most.
 *
 * @param hidden the cells that the program holds only where the collector does not look
 */
public record Findings(List<Finding> worstFirst, CellSet hidden) {
    /** What the user asks beyond the defaults. */
    public record Policy(boolean unfreed, OptionalLong maxFalseRetention) {}

    public static Findings of(Stages stages, Paths paths, Policy policy, long reachableBytes) {
        if (stages.prediction().lacksRoots()) {
            // Whatever is missing might keep any object, or refer to any chunk.
            return new Findings(List.of(), stages.subject().heap().noCells());
        }
        Marker marker = stages.afterTrusted();
        CellSet trusted = marker.marks().copy();
        FalseRetentions retentions =
                new FalseRetentions(stages, marker, paths, policy.maxFalseRetention(), reachableBytes);
        // A guess must neither hide a holder nor accuse one, so what it doubts still counts as alive below.
        List<Finding> findings = new ArrayList<>(retentions.find(Suspicion::isGuess));
        CellSet alive = marker.marks().copy().removeAll(trusted).addAll(stages.alive());

        HiddenPointers hidden = new HiddenPointers(stages, marker, paths);
        findings.addAll(hidden.findFirm(alive));
        findings.addAll(new UnpinnedTargets(stages, hidden.held()).find());
        if (hidden.sawUnanchored() && findings.stream().noneMatch(finding -> finding.severity() == Severity.ERROR)) {
            findings.addAll(maskedByStack(stages, paths, marker.marks(), alive));
        }
        findings.addAll(retentions.find(suspicion -> !suspicion.isGuess() && suspicion.cause() != Cause.STALE_STACK));
        // A leftover on the stack is soon overwritten, so it excuses no leak.
        Leaks leaks = new Leaks(stages);
        if (policy.unfreed() || stages.subject().census().findsLeaks()) {
            findings.addAll(leaks.findUnfreed(marker));
        }
        findings.addAll(retentions.find(suspicion -> suspicion.cause() == Cause.STALE_STACK));
        findings.addAll(hidden.findPossible());
        leaks.findNative(marker, hidden.chunksInUse()).ifPresent(findings::add);
        findings.addAll(leaks.findKept());
        findings.sort(Comparator.comparing(Finding::severity)
                .thenComparingLong(finding -> -finding.stake().bytes()));
        return new Findings(findings, hidden.held());
    }

    /**
     * What would be found if the stack words that no variable is known to be were all leftovers. These are only notes.
     */
    private static List<Finding> maskedByStack(Stages stages, Paths paths, CellSet marked, CellSet alive) {
        CellSet byStack = stages.rooted().copy().removeAll(stages.anchored());
        Marker marker = stages.subject().collector().marker();
        marker.marks().addAll(marked).removeAll(byStack);

        List<Finding> notes = new ArrayList<>();
        for (Finding finding : new HiddenPointers(stages, marker, paths).findFirm(alive)) {
            if (finding.rule() == Rule.INVISIBLE_POINTER) {
                notes.add(asMasked(finding));
            }
        }
        return notes;
    }

    private static Finding asMasked(Finding finding) {
        return new Finding(
                finding.rule(),
                finding.cause(),
                Severity.NOTE,
                Confidence.POSSIBLE,
                finding.stake(),
                finding.fingerprint(),
                finding.stake() + " may survive only through a leftover on the stack",
                "Apart from a holder that the collector does not see, only a stack word or register keeps these"
                        + " objects. That is sound if it is a live variable, and luck if it is a leftover; the debug"
                        + " information, if any, does not say which.",
                finding.fix(),
                finding.holder(),
                finding.examples(),
                finding.path());
    }
}
