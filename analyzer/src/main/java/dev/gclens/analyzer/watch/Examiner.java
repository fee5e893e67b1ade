package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.Internals;
import dev.gclens.analyzer.check.Examination;
import dev.gclens.analyzer.check.Findings;
import dev.gclens.analyzer.load.LoadedHeap;
import dev.gclens.analyzer.load.Settings;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.debug.dwarf.DwarfProcess;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.NoCollectorException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Checks samples, all with one reader of debug information. Carrying types through a large heap takes ten times as long
 * as the rest of a check, so a sample that has nothing for them to decide mostly goes without.
 */
final class Examiner implements AutoCloseable {
    private final DwarfProcess dwarf = new DwarfProcess();
    private final Settings reading;
    private final Watch settings;

    /** What the tracer is to make of a check. */
    record Outcome(List<HolderInDoubt> doubts, JudgedHolders judged) {}

    Examiner(Watch settings) {
        this.reading = Internals.settingsOf(settings.options()).sharing(dwarf);
        this.settings = settings;
    }

    /** Empty if the sample cannot be used. Calls {@code located} as soon as the history knows its way about. */
    Optional<Outcome> examine(Sample sample, History history, Runnable located) {
        try {
            // Some false retentions show by their types alone, so ever rarer samples get those in any case.
            boolean isTyped = history.knowledge().needsTypes()
                    || Long.bitCount(history.coverage().fullChecks()) <= 1;
            return examine(sample, history, located, isTyped).or(() -> examine(sample, history, located, true));
        } catch (SnapshotException unusable) {
            if (history.knowledge().counters().isStarted() || !(unusable instanceof NoCollectorException)) {
                history.coverage().failed(sample.circumstances().moment(), String.valueOf(unusable.getMessage()));
            }
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        dwarf.close();
    }

    /** Empty if it must be done again with types. */
    private Optional<Outcome> examine(Sample sample, History history, Runnable located, boolean isTyped) {
        ProcessImage image = sample.copy().image(reading.image());
        if (history.knowledge().counters().equals(Counters.UNKNOWN)) {
            history.knowledge().learn(Counters.named(Symbols.of(image)));
        }
        try (LoadedHeap heap = LoadedHeap.of(image, isTyped ? reading : reading.withoutDebugInformation())) {
            Examination examination = heap.examine(sample.observed());
            Subject subject = examination.subject();
            if (!history.knowledge().counters().isStarted() && settings.cleansMemory()) {
                Cleaning.of(subject).ifPresent(history.knowledge()::plan);
            }
            ScreenLayout.of(subject).ifPresent(history.knowledge()::learn);
            history.knowledge().learn(Counters.of(subject.collector().vitals()));
            located.run();

            DoubtFinder finder = new DoubtFinder(subject, history.knowledge()::wasKept);
            CheckResult result = examination.check(finder::hear);
            boolean hasCandidates = hasCandidates(result, examination.findings());
            if (isTyped) {
                history.knowledge().learnOfTypes(subject.hasTypes(), hasCandidates);
            } else if (hasCandidates && history.knowledge().mayHaveTypes()) {
                return Optional.empty();
            }
            Outcome outcome = new Outcome(
                    finder.doubts(result.findings(), history::wasNeverKept), finder.judged(result.findings()));
            List<Finding> counting = sample.observed().followed().isEmpty()
                    ? history.add(sample.circumstances(), result, finder::wasDropped)
                    : history.addProof(result);
            history.knowledge().remember(KeptWords.in(subject, examination.reachability()));
            if (subject.observed().isAtEndOfMarking()) {
                history.knowledge()
                        .rememberFinalized(
                                result.collector().collections().orElse(0),
                                dueForFinalization(subject, examination.reachability()));
            }
            if (result.heap().reachable().bytes() > settings.maxLiveBytes().orElse(Long.MAX_VALUE)
                    && history.isFullest(result)) {
                history.nameRetainers(heap.retention().retainers());
            }
            if (counting.stream().flatMap(finding -> finding.sites().stream()).anyMatch(site -> !site.isKnown())) {
                history.knowledge().wishForSites();
            }
            if (!counting.isEmpty()) {
                settings.listener()
                        .found(
                                Merge.with(result, result.crash(), counting, result.decisions(), result.limits()),
                                file -> sample.copy().save(subject.sites().unwound(), file));
            }
            return Optional.of(outcome);
        }
    }

    private static Set<Long> dueForFinalization(Subject subject, Reachability reachability) {
        return subject.collector().finalization().registered().stream()
                .filter(finalizer -> !reachability.trusted().contains(finalizer.cell()))
                .map(finalizer -> subject.body(finalizer.cell()).start())
                .collect(Collectors.toSet());
    }

    /** Whether any holder was judged, or anything found but the stray words that every stack and library has. */
    private static boolean hasCandidates(CheckResult result, Findings findings) {
        return !result.decisions().isEmpty()
                || !findings.lacks().isEmpty()
                || result.findings().stream()
                        .anyMatch(finding -> finding.severity() != Severity.NOTE
                                || (finding.cause() != Cause.STALE_STACK && finding.cause() != Cause.RUNTIME_INTERNAL));
    }
}
