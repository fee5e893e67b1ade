package dev.gclens.analyzer.leaks;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Steps;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Addresses;
import dev.gclens.model.finalization.Finalization;
import dev.gclens.model.finalization.Finalizer;
import dev.gclens.model.finalization.Ordering;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import dev.gclens.model.mark.References;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Objects whose finalizers never run, so that they are never freed. */
final class FinalizerLeaks {
    private static final int MAX_CYCLE_SEARCH = 100_000;

    private final Subject subject;
    private final CellSet alive;
    private final LeakReport report;
    private final Proof best;
    private final References references;

    /** No finding is surer than {@code best}. */
    FinalizerLeaks(Subject subject, CellSet alive, LeakReport report, Proof best) {
        this.subject = subject;
        this.alive = alive;
        this.report = report;
        this.best = best;
        this.references = subject.collector().references();
    }

    List<Finding> queue() {
        Finalization finalization = subject.collector().finalization();
        if (finalization.queue() == Finalization.Queue.FRESH) {
            return List.of();
        }
        Longs heads = new Longs();
        finalization.queued().forEach(finalizer -> heads.add(finalizer.cell()));
        boolean neglected = finalization.queue() == Finalization.Queue.NEGLECTED;
        LeakReport.Wording wording = new LeakReport.Wording(
                Cause.FINALIZER_QUEUE,
                neglected ? Proof.LIKELY.atBest(best) : Proof.GUESS,
                List.of(LeakReport.TABLES),
                "",
                "the queue of finalizers",
                "wait for finalizers that nobody runs",
                Quantities.count(heads.size(), "finalizer")
                        + " are due, and some have waited through a whole collection. "
                        + (neglected
                                ? "Finalizers run only on demand, and no notifier is set."
                                : "The program may only be behind with them."),
                "call GC_invoke_finalizers regularly, or from a thread that GC_set_finalizer_notifier wakes; or leave GC_set_finalize_on_demand off");
        return report.claim(heads, wording, List.of()).stream().toList();
    }

    /** Client data is a root, so an object that its own client data leads to never dies. */
    List<Finding> clientData(List<Finalizer> unused) {
        Map<Long, List<Finalizer>> byFunction = new LinkedHashMap<>();
        CellSet selfKept = keptByOwnClientData(unused);
        for (Finalizer finalizer : unused) {
            if (selfKept.contains(finalizer.cell())) {
                byFunction
                        .computeIfAbsent(finalizer.function(), function -> new ArrayList<>())
                        .add(finalizer);
            }
        }
        List<Finding> findings = new ArrayList<>();
        byFunction.forEach((function, finalizers) -> {
            Longs heads = new Longs();
            finalizers.forEach(finalizer -> heads.add(subject.collector().clientData(finalizer)));
            LeakReport.Wording wording = wording(
                    Cause.FINALIZER_CLIENT_DATA,
                    Proof.CERTAIN,
                    function,
                    "The client data of " + Quantities.count(finalizers.size(), "finalizer")
                            + " is the object itself, or points to it. The collector takes client data as a root, so the object never dies.",
                    "pass NULL as the client data: the finalizer gets the object as its first argument");
            report.claim(heads, wording, List.of()).ifPresent(findings::add);
        });
        return findings;
    }

    /** Many finalizers may share one large object as their client data, so each such object is read only once. */
    private CellSet keptByOwnClientData(List<Finalizer> unused) {
        CellSet kept = subject.heap().noCells();
        CellSet holders = subject.heap().noCells();
        Map<Integer, Integer> holderByObject = new HashMap<>();
        for (Finalizer finalizer : unused) {
            int data = subject.collector().clientData(finalizer);
            if (data == finalizer.cell()) {
                kept.add(data);
            } else if (data >= 0 && !report.marker().marks().contains(data)) {
                holders.add(data);
                holderByObject.put(finalizer.cell(), data);
            }
        }
        holders.forEach(holder -> {
            for (references.open(holder); references.advance(); ) {
                if (holderByObject.getOrDefault(references.target(), -1) == holder) {
                    kept.add(references.target());
                }
            }
        });
        return kept;
    }

    /** An ordered finalizer waits for all that its object reaches, so one on a cycle waits for itself. */
    List<Finding> cycles(List<Finalizer> unused) {
        Marker dying = report.marker().fork();
        List<Finalizer> ordered = new ArrayList<>();
        for (Finalizer finalizer : unused) {
            if (finalizer.ordering() != Ordering.NONE
                    && !alive.contains(finalizer.cell())
                    && !dying.marks().contains(finalizer.cell())) {
                ordered.add(finalizer);
            }
        }
        ordered.forEach(finalizer -> dying.markContents(finalizer.cell()));
        dying.drain();
        ordered.removeIf(finalizer -> !dying.marks().contains(finalizer.cell()));
        if (ordered.isEmpty()) {
            return List.of();
        }
        Components components = new Components(
                references,
                dying.marks().removeAll(report.marker().marks()),
                subject.heap().groupCount());
        Map<Map.Entry<Proof, Long>, List<Finalizer>> groups =
                new TreeMap<>(Map.Entry.<Proof, Long>comparingByKey().thenComparing(Map.Entry.comparingByValue()));
        for (Finalizer finalizer : ordered) {
            boolean direct = !components.isOnCycle(finalizer.cell());
            if (!direct
                    || (finalizer.ordering() != Ordering.IGNORE_SELF && refersTo(finalizer.cell(), finalizer.cell()))) {
                boolean known = finalizer.ordering() != Ordering.UNKNOWN
                        && (!direct || finalizer.ordering() == Ordering.NORMAL);
                groups.computeIfAbsent(
                                Map.entry(known ? Proof.CERTAIN : Proof.GUESS, finalizer.function()),
                                key -> new ArrayList<>())
                        .add(finalizer);
            }
        }
        List<Finding> findings = new ArrayList<>();
        groups.forEach((key, finalizers) ->
                claimCycle(key.getKey(), finalizers, components).ifPresent(findings::add));
        return findings;
    }

    private Optional<Finding> claimCycle(Proof proof, List<Finalizer> finalizers, Components components) {
        Longs heads = new Longs();
        finalizers.forEach(finalizer -> heads.add(finalizer.cell()));
        Finalizer first = finalizers.getFirst();
        boolean direct = !components.isOnCycle(first.cell());
        String mode = proof == Proof.CERTAIN
                ? "Their finalizers are ordered, so each waits for all that its object reaches, itself included."
                : "The snapshot does not show how their finalizers are ordered; in the normal mode each waits for itself.";
        LeakReport.Wording wording = wording(
                Cause.FINALIZER_CYCLE,
                proof,
                first.function(),
                "Nothing else refers to " + Quantities.count(finalizers.size(), "finalizable object") + " on a cycle. "
                        + mode,
                direct
                        ? "register the finalizer with GC_register_finalizer_ignore_self"
                        : "register the finalizers with GC_register_finalizer_no_order, or break the cycle with a disappearing link");
        return report.claim(heads, wording, cycle(first.cell(), direct, components));
    }

    /** The shortest way from a cell back to itself, or nothing if that is too far to show. */
    private List<Step> cycle(int start, boolean direct, Components components) {
        Map<Integer, Word> reachedBy = new HashMap<>();
        Deque<Integer> queue = new ArrayDeque<>(List.of(start));
        while (!queue.isEmpty() && !reachedBy.containsKey(start) && reachedBy.size() < MAX_CYCLE_SEARCH) {
            int cell = queue.remove();
            for (references.open(cell); references.advance(); ) {
                int target = references.target();
                if (components.together(start, target)
                        && (direct || target != cell)
                        && !reachedBy.containsKey(target)) {
                    reachedBy.put(
                            target, Word.at(references.slot(), subject.memory().word(references.slot())));
                    queue.add(target);
                }
            }
        }
        List<Word> words = new ArrayList<>();
        for (Word word = reachedBy.get(start); word != null; ) {
            words.add(word);
            int holder = subject.heap().cellAt(word.address());
            word = holder == start ? null : reachedBy.get(holder);
        }
        if (words.isEmpty()) {
            return List.of();
        }
        List<Step> steps = new ArrayList<>(Steps.of(subject, Trail.of(words.reversed())));
        steps.set(
                0,
                Step.sound(
                        0,
                        Addresses.hex(subject.heap().address(start)),
                        subject.names().object(start) + ", with a finalizer"));
        Steps.blame(steps, steps.size() - 1, Step.Link.DOUBTFUL, "back to the start");
        return steps;
    }

    private LeakReport.Wording wording(Cause cause, Proof proof, long function, String message, String fix) {
        String symbol = subject.symbols()
                .at(function)
                .map(found -> Names.withoutSerialNumber(found.name()))
                .orElse("");
        return new LeakReport.Wording(
                cause,
                proof.atBest(best),
                List.of(LeakReport.TABLES),
                symbol,
                function == 0 ? "a finalizer" : "finalizer " + subject.symbols().describe(function),
                "will never be finalized or freed",
                message,
                fix);
    }

    private boolean refersTo(int holder, int cell) {
        for (references.open(holder); references.advance(); ) {
            if (references.target() == cell) {
                return true;
            }
        }
        return false;
    }
}
