package dev.gclens.analyzer.leaks;

import dev.gclens.analyzer.grading.Detector.Detection;
import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.marking.DoubtfulWords;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.finalization.Finalization;
import dev.gclens.model.finalization.Finalizer;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The detectors of leaks, a method for each. */
public record Leaks(Subject subject, Reachability reachability, CellSet withUnseenAddresses, Severities severities) {
    /** What the collector keeps for ever because of how it was allocated or registered. No other detector claims any of it. */
    public Detection kept(CellSet claimed) {
        return new Detection(findKept(), claimed);
    }

    private List<Finding> findKept() {
        Finalization finalization = subject.collector().finalization();
        CellSet rooted = reachability.rooted();
        List<Finalizer> unused = finalization.registered().stream()
                .filter(finalizer -> !rooted.contains(finalizer.cell()))
                .toList();
        CellSet uncollectable = subject.census().uncollectable().copy().removeAll(rooted);
        if (unused.isEmpty() && uncollectable.isEmpty() && finalization.queue() == Finalization.Queue.FRESH) {
            return List.of();
        }
        Marker marker = subject.collector().markerAfter(rooted);
        LeakReport report = new LeakReport(subject, marker, severities);
        List<Finding> findings =
                new ArrayList<>(uncollectable.isEmpty() ? List.of() : uncollectable(uncollectable, unused, report));
        // A live uncollectable object keeps what it refers to, and so does the client data of a live object.
        uncollectable.forEach(marker::mark);
        for (Finalizer finalizer : finalization.registered()) {
            marker.mark(rooted.contains(finalizer.cell()) ? subject.collector().clientData(finalizer) : -1);
        }
        marker.drain();
        FinalizerLeaks finalizers = new FinalizerLeaks(subject, reachability.alive(), report, best());
        findings.addAll(finalizers.queue());
        findings.addAll(finalizers.clientData(unused));
        findings.addAll(finalizers.cycles(unused));
        return findings;
    }

    /** The garbage, in a program that is meant to free each object. */
    public Detection unfreed(CellSet claimed) {
        Marker marker = after(claimed);
        // A thread that is stopped in mid-stride may have a new object in a register, even one that is never scanned.
        subject.image().threads().stream()
                .filter(thread -> !thread.inSystemCall())
                .flatMap(thread -> thread.registers().stream())
                .forEach(register -> marker.mark(subject.heap().cellAt(register.value())));
        marker.drain();
        CellSet garbage = subject.heap()
                .allCells()
                .removeAll(marker.marks())
                .removeAll(subject.census().listed())
                .removeAll(subject.census().dead())
                .removeAll(reachability.prediction().unknowable());
        LeakReport report = new LeakReport(subject, marker, severities);
        List<Finding> findings = new ArrayList<>();
        byOrigin(report.headsFirst(garbage, garbage)).forEach((origin, heads) -> {
            LeakReport.Wording wording = new LeakReport.Wording(
                    Cause.UNFREED,
                    best(),
                    List.of(LeakReport.TABLES),
                    kindOf((int) heads.get(0)),
                    origin,
                    "became unreachable without being freed",
                    "The program is meant to free each object, and nothing points to these any more.",
                    "free each object before its last pointer is dropped");
            report.claim(heads, wording, List.of()).ifPresent(findings::add);
        });
        return new Detection(
                findings, marker.marks().removeAll(reachability.finalizing()).addAll(claimed));
    }

    /** The malloc chunks that neither the kept and claimed cells nor any other live memory refer to. */
    public Detection nativeChunks(CellSet claimed, BitSet chunksInUse) {
        if (subject.malloc().count() == 0 || !subject.malloc().damage().isEmpty()) {
            return new Detection(List.of(), claimed);
        }
        Mentions mentions = new Mentions(
                subject, withUnseenAddresses, after(claimed), subject.heap().noCells(), chunksInUse);
        return new Detection(
                new NativeLeaks(subject, mentions, reachability.finalizing(), severities)
                        .find().stream().toList(),
                claimed);
    }

    private Marker after(CellSet claimed) {
        return subject.collector().markerAfter(reachability.finalizing().copy().addAll(claimed));
    }

    private Proof best() {
        return reachability.prediction().isBlind() ? Proof.GUESS : Proof.CERTAIN;
    }

    /** Keeping such an object's only pointer in malloc memory is the very thing that it is for, so any mention counts. */
    private List<Finding> uncollectable(CellSet cells, List<Finalizer> unused, LeakReport report) {
        Marker mentioned = report.marker().fork();
        for (DoubtfulWords words : reachability.doubtful()) {
            for (int i = 0;
                    i < words.size()
                            && words.suspicion().cause() != Cause.RUNTIME_INTERNAL
                            && words.suspicion().proof() != Proof.OPEN;
                    i++) {
                mentioned.mark(words.target(i));
            }
        }
        // A finalizer may be about to free it.
        Finalization finalization = subject.collector().finalization();
        unused.forEach(finalizer -> mentioned.mark(cells.contains(finalizer.cell()) ? -1 : finalizer.cell()));
        finalization
                .registered()
                .forEach(finalizer -> mentioned.mark(subject.collector().clientData(finalizer)));
        finalization.queued().forEach(finalizer -> mentioned.markContents(finalizer.entry()));
        mentioned.drain();
        // What a leaked chunk points to is part of that leak.
        BitSet allChunks = new BitSet();
        allChunks.set(0, subject.malloc().count());
        CellSet leaked =
                cells.copy().removeAll(new Mentions(subject, withUnseenAddresses, mentioned, cells, allChunks).marks());
        leaked.removeAll(RevivedCells.among(subject, leaked));
        cells.copy().removeAll(leaked).forEach(report.marker()::mark);
        report.marker().drain();
        List<Finding> findings = new ArrayList<>();
        byOrigin(report.headsFirst(
                        leaked,
                        reachability.alive().copy().removeAll(report.marker().marks())))
                .forEach((origin, heads) -> {
                    boolean mayBeHeld = KernelHolds.areUnseen(subject);
                    boolean pins = subject.declarations().isPresent();
                    LeakReport.Wording wording = new LeakReport.Wording(
                            pins ? Cause.PINNED : Cause.UNCOLLECTABLE,
                            (mayBeHeld ? Proof.GUESS : Proof.LIKELY).atBest(best()),
                            List.of(LeakReport.UNMENTIONED),
                            kindOf((int) heads.get(0)),
                            origin,
                            (mayBeHeld ? "may" : "will") + " never be freed",
                            pins
                                    ? "Only a pin keeps each of these, and all that it refers to: no root leads there, and no unmanaged memory or thread holds the address."
                                    : "Nothing in the process points to these uncollectable objects any more, and each is a root for what it refers to."
                                            + (mayBeHeld ? KernelHolds.DOUBT : ""),
                            pins
                                    ? "unpin each object when the code that needed its address is done with it"
                                    : "call GC_FREE when the program is done with each, or allocate them with GC_MALLOC");
                    report.claim(heads, wording, List.of()).ifPresent(findings::add);
                });
        return findings;
    }

    /** Groups cells by the line that allocated them or, without debug headers, by kind and size. */
    private Map<String, Longs> byOrigin(Longs cells) {
        Map<String, Longs> groups = new LinkedHashMap<>();
        for (int i = 0; i < cells.size(); i++) {
            int cell = (int) cells.get(i);
            String size = subject.heap().size(cell) <= Names.STEADY_SIZE
                    ? " of " + Quantities.bytes(subject.heap().size(cell))
                    : " of over " + Quantities.bytes(Names.STEADY_SIZE);
            String origin = subject.names()
                    .site(cell)
                    .map(site -> "allocated at " + site)
                    .orElseGet(() -> subject.heap().kind(cell).name() + " objects" + size);
            groups.computeIfAbsent(origin, absent -> new Longs()).add(cell);
        }
        return groups;
    }

    private String kindOf(int cell) {
        String file = subject.names().site(cell).map(SourceLocation::fileName).orElse("");
        return file + " " + subject.heap().kind(cell).name() + " "
                + Names.steadySize(subject.heap().size(cell));
    }
}
