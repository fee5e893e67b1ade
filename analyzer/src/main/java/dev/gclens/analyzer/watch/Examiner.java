package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.watch.Exhibits.Exhibit;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.trace.copy.ProcessCopy;
import dev.gclens.model.NoCollectorException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Checks samples in two passes. Reading debug information takes ten times as long as all the rest, so every sample is
 * first checked without it. When a process ends, the few samples that show its findings best are checked in full, and
 * that check has the last word.
 */
final class Examiner {
    /** If a process's exhibits take more than this, they are checked in full at once. */
    private static final long MAX_KEPT_BYTES = 256 << 20;

    private final Options options;
    private final Options quickOptions;
    private final Watch.Listener listener;
    private final Map<History, Exhibits> exhibits = new HashMap<>();
    private final Set<Sighting> settled = new HashSet<>();

    /** A thousand processes that make one mistake need one full check. */
    private record Sighting(String program, String fingerprint, Severity severity) {}

    Examiner(Options options, Watch.Listener listener) {
        this.options = options;
        this.quickOptions = options.withoutDebugInformation();
        this.listener = listener;
    }

    /** Takes over the sample's copy. Calls {@code located} as soon as the history knows where the counters are. */
    void examine(Sample sample, History history, Runnable located) {
        List<Finding> counting = List.of();
        try {
            counting = quickCheck(sample, history, located);
        } catch (SnapshotException unusable) {
            if (history.counters().isStarted() || !(unusable instanceof NoCollectorException)) {
                history.failed(sample.occasion().moment(), String.valueOf(unusable.getMessage()));
            }
        }
        history.count(counting.stream().filter(Examiner::isBeyondTypes).toList(), List.of());
        Exhibits kept = exhibitsOf(history);
        kept.offer(
                sample,
                counting.stream().filter(finding -> !isBeyondTypes(finding)).toList());
        if (kept.copiedBytes() > Math.max(MAX_KEPT_BYTES, sample.copy().copiedBytes() * 3 / 2)) {
            kept.take().forEach(exhibit -> fullCheck(exhibit, history));
        }
    }

    /** To be called after a process's last sample. */
    void conclude(History history) {
        Exhibits kept = exhibits.remove(history);
        for (Exhibit exhibit : kept == null ? List.<Exhibit>of() : kept.take()) {
            String program = history.fullest().program();
            List<Sighting> sightings = exhibit.findings().stream()
                    .map(finding -> new Sighting(program, finding.fingerprint(), finding.severity()))
                    .toList();
            if (settled.addAll(sightings)) {
                fullCheck(exhibit, history);
            } else {
                exhibit.sample().copy().close();
            }
        }
    }

    private List<Finding> quickCheck(Sample sample, History history, Runnable located) {
        ProcessImage image = sample.copy().image(options.image());
        if (history.counters().equals(Counters.UNKNOWN)) {
            // With its name, the counter can be watched before the collector has started.
            history.learn(new Counters(false, Symbols.of(image).addressOf("GC_gc_no"), OptionalLong.empty()));
        }
        try (Snapshot snapshot = Snapshot.of(image, quickOptions)) {
            history.learn(new Counters(true, snapshot.collectionCounterAddress(), snapshot.allocationCounterAddress()));
            located.run();
            // Once main has returned, only globals are left to name a holder, so an earlier sample explains more.
            boolean hasEnded = sample.occasion().moment() == Moment.EXIT;
            Exhibits kept = exhibitsOf(history);
            return history.add(sample.occasion(), snapshot.check()).stream()
                    .filter(finding -> !(hasEnded && kept.showsAsSevere(finding) && !beginsAtGlobal(finding, image)))
                    .toList();
        }
    }

    private Exhibits exhibitsOf(History history) {
        return exhibits.computeIfAbsent(history, _ -> new Exhibits());
    }

    private static boolean beginsAtGlobal(Finding finding, ProcessImage image) {
        return finding.path().size() > 1
                && image.moduleAt(finding.path().get(1).address()).isPresent();
    }

    private void fullCheck(Exhibit exhibit, History history) {
        List<String> wanted =
                exhibit.findings().stream().map(Finding::fingerprint).toList();
        Sample sample = exhibit.sample();
        try (ProcessCopy copy = sample.copy();
                Snapshot snapshot = Snapshot.of(copy.image(options.image()), options)) {
            CheckResult result = snapshot.check();
            List<Finding> findings = result.findings().stream()
                    .filter(finding -> wanted.contains(finding.fingerprint())
                            || sample.occasion().proves(finding))
                    .toList();
            history.count(findings, result.limits());
            listener.found(Merge.with(result, result.crash(), findings, result.limits()), copy);
        } catch (SnapshotException filesHaveChanged) {
            history.count(exhibit.findings(), List.of());
        }
    }

    /** These come and go in any program, and debug information would not make them more than notes. */
    private static boolean isBeyondTypes(Finding finding) {
        return finding.severity() == Severity.NOTE
                && (finding.cause() == Cause.STALE_STACK || finding.cause() == Cause.RUNTIME_INTERNAL);
    }
}
