package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.debug.dwarf.DwarfProcess;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.trace.copy.ProcessCopy;
import dev.gclens.model.NoCollectorException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Checks samples, all with one reader of debug information. Carrying types through a large heap takes ten times as long
 * as the rest of a check, so a sample that has nothing for them to decide mostly goes without.
 */
final class Examiner implements AutoCloseable {
    private final DwarfProcess dwarf = new DwarfProcess();
    private final Options options;
    private final Watch.Listener listener;

    Examiner(Options options, Watch.Listener listener) {
        this.options = options.sharing(dwarf);
        this.listener = listener;
    }

    /** Takes over the sample's copy. Calls {@code located} as soon as the history knows where the counters are. */
    void examine(Sample sample, History history, Runnable located) {
        try (ProcessCopy copy = sample.copy()) {
            CheckResult result = check(sample, history, located);
            if (result == null) {

                return;
            }
            List<Finding> counting = history.add(sample.occasion(), result);
            if (!counting.isEmpty()) {
                listener.found(Merge.with(result, result.crash(), counting, result.decisions(), result.limits()), copy);
            }
        } catch (SnapshotException unusable) {
            if (history.counters().isStarted() || !(unusable instanceof NoCollectorException)) {
                history.failed(sample.occasion().moment(), String.valueOf(unusable.getMessage()));
            }
        }
    }

    @Override
    public void close() {
        dwarf.close();
    }

    /** Null if the sample needed only to be screened. */
    private @Nullable CheckResult check(Sample sample, History history, Runnable located) {
        ProcessCopy copy = sample.copy();
        ProcessImage image = copy.image(options.image());
        if (history.counters().equals(Counters.UNKNOWN)) {
            // With its name, the counter can be watched before the collector has started.
            history.learn(new Counters(false, Symbols.of(image).addressOf("GC_gc_no"), OptionalLong.empty()));
        }
        // Some false retentions show by their types alone, so ever rarer samples get those in any case.
        boolean isScreened = sample.terms() == Sample.Terms.SCREENED;
        boolean isTyped = !isScreened && (history.neededTypes() || Long.bitCount(history.checkCount()) <= 1);
        try (Snapshot snapshot = Snapshot.of(image, isTyped ? options : options.withoutDebugInformation())) {
            history.learn(new Counters(true, snapshot.collectionCounterAddress(), snapshot.allocationCounterAddress()));
            located.run();
            Optional<long[]> suspects =
                    sample.occasion().moment() == Moment.COLLECTION ? snapshot.suspects() : Optional.empty();
            if (suspects.isPresent() && !history.needsCheck(suspects.get(), !isScreened)) {
                return null;
            }
            if (isTyped || !history.neededTypes()) {
                history.needsTypes(snapshot.hasCandidates());
            }
            if (isTyped || !history.neededTypes()) {
                return snapshot.check();
            }
        }
        try (Snapshot snapshot = Snapshot.of(copy.image(options.image()), options)) {
            return snapshot.check();
        }
    }
}
