package dev.gclens.analyzer.check;

import dev.gclens.analyzer.corruption.Damage;
import dev.gclens.analyzer.corruption.WrongFrees;
import dev.gclens.analyzer.crash.Diagnosis;
import dev.gclens.analyzer.dangling.FinalizedTargets;
import dev.gclens.analyzer.dangling.FreedTargets;
import dev.gclens.analyzer.doubtful.FalseRetentions;
import dev.gclens.analyzer.evidence.Lack;
import dev.gclens.analyzer.evidence.Ruling;
import dev.gclens.analyzer.grading.Detector;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.hidden.HiddenPointers;
import dev.gclens.analyzer.hidden.LossReport;
import dev.gclens.analyzer.hidden.UnpinnedTargets;
import dev.gclens.analyzer.leaks.Leaks;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Decision;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.HeapFigures;
import dev.gclens.analyzer.subject.CrashSite;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.waste.Waste;
import dev.gclens.model.Family;
import dev.gclens.model.heap.CellSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Runs the detectors of a collector's kind, in the order that gives each object to the finding that matters most.
 *
 * @param hidden the cells that the program holds only where the collector does not look
 * @param lacks what could have settled the holders that are open
 */
public record Findings(
        List<Finding> worstFirst,
        List<Decision> decisions,
        CellSet hidden,
        Set<Lack> lacks,
        Optional<Diagnosis> diagnosis) {
    /** What the user asks beyond the defaults. */
    public record Policy(boolean unfreed, OptionalLong maxFalseRetention) {}

    static Findings of(Examination examination, Policy policy, HeapFigures heap, Consumer<Ruling> listener) {
        Subject subject = examination.subject();
        Reachability reachability = examination.reachability();
        CellSet claimed = subject.heap().noCells();
        if (reachability.prediction().lacksRoots()) {
            // Whatever is missing might keep any object, or refer to any chunk.
            return new Findings(List.of(), List.of(), claimed, Set.of(), Optional.empty());
        }
        Severities severities = new Severities(
                reachability.prediction().isBlind() ? OptionalLong.empty() : policy.maxFalseRetention(),
                heap.reachable().bytes());
        Paths paths = new Paths(subject, examination.doubts());
        HiddenPointers pointers = examination.inquire(paths, listener);
        LossReport report = new LossReport(subject, reachability, severities);
        Leaks leaks = new Leaks(subject, reachability, examination.survey().withUnseenAddresses(), severities);

        Detector data = new FalseRetentions(
                subject,
                reachability,
                paths,
                severities,
                Set.of(Cause.NON_POINTER_DATA, Cause.SPARE_CAPACITY, Cause.WEAK_LINK, Cause.RUNTIME_INTERNAL));
        Detector stacks = new FalseRetentions(subject, reachability, paths, severities, Set.of(Cause.STALE_STACK));
        Detector open = pointers.open(report);
        Detector unpinned = new UnpinnedTargets(subject, reachability.alive(), severities);
        Detector chunks = taken -> leaks.nativeChunks(taken, pointers.chunksInUse());
        Detector unfreed = policy.unfreed() || subject.census().findsLeaks()
                ? leaks::unfreed
                : taken -> new Detector.Detection(List.of(), taken);
        // A leftover on the stack is soon overwritten, so it excuses no leak.
        List<Detector> afterHidden =
                switch (subject.collector().family()) {
                    case Family.Bdwgc _ -> List.of(data, unfreed, stacks, open, chunks, leaks::kept);
                    case Family.Forge _ -> List.of(data, unfreed, stacks, open);
                    case Family.Precise precise when precise.moving() -> List.of(unpinned, unfreed, open, leaks::kept);
                    case Family.Precise _ -> List.of(unfreed, open, leaks::kept);
                    case Family.Scripted _ -> List.of(data, unfreed, leaks::kept);
                };

        Detector.Detection hidden = pointers.supported(report).detect(claimed);
        List<Finding> findings = new ArrayList<>(hidden.findings());
        claimed = hidden.claimed();
        for (Detector detector : afterHidden) {
            Detector.Detection detection = detector.detect(claimed);
            findings.addAll(detection.findings());
            claimed = detection.claimed();
        }
        Optional<CrashSite> crash = subject.crash();
        Set<Lack> lacks = new HashSet<>(pointers.lacks());
        if (subject.collector().family() instanceof Family.Bdwgc) {
            FinalizedTargets finalized = new FinalizedTargets(subject, reachability, severities);
            findings.addAll(finalized.find(pointers.chunksInUse()));
            lacks.addAll(finalized.hasCandidates(pointers.chunksInUse()) ? Set.of(Lack.TYPES) : Set.of());
            findings.addAll(new FreedTargets(subject, reachability, severities).find());
            findings.addAll(new Damage(subject, severities).find());
            crash.flatMap(new WrongFrees(subject, severities)::in).ifPresent(findings::add);
            findings.addAll(new Waste(subject, reachability, heap, paths, severities).find(pointers.chunksInUse()));
        }
        findings.replaceAll(new FindingSites(subject)::addTo);
        findings.sort(Comparator.comparing(Finding::severity)
                .thenComparingLong(finding -> -finding.stake().bytes()));
        List<Finding> distinct = Finding.toldApart(findings);
        Optional<Diagnosis> diagnosis = crash.map(site -> Diagnosis.of(
                site,
                subject,
                severities,
                distinct,
                pointers.involving(site.words()),
                reachability.prediction().isBlind()));
        return new Findings(
                diagnosis.map(Diagnosis::findings).orElse(distinct),
                pointers.decisions(),
                hidden.claimed(),
                lacks,
                diagnosis);
    }
}
