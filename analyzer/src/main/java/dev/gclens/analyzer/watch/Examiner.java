package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.trace.copy.ProcessCopy;
import dev.gclens.model.NoCollectorException;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Checks samples, in order, on a thread of its own, while the program goes on. */
final class Examiner implements AutoCloseable {
    /** The program waits rather than let unexamined copies take more than this. */
    private static final int MOST_WAITING_MEBIBYTES = 256;

    private final Options options;
    private final Watch.Listener listener;
    private final Budget budget;
    private final Semaphore room = new Semaphore(MOST_WAITING_MEBIBYTES);
    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("gclens-examine").daemon().factory());
    private volatile @Nullable Throwable fault;

    Examiner(Options options, Watch.Listener listener, Budget budget) {
        this.options = options;
        this.listener = listener;
        this.budget = budget;
    }

    boolean isIdle() {
        return room.availablePermits() == MOST_WAITING_MEBIBYTES;
    }

    /** Takes over the sample's copy. Until the collector is known, waits to learn where its counters are. */
    void submit(Sample sample, History history) {
        int mebibytes = Math.clamp(sample.copy().copiedBytes() >> 20, 1, MOST_WAITING_MEBIBYTES);
        room.acquireUninterruptibly(mebibytes);
        CompletableFuture<Boolean> located = new CompletableFuture<>();
        thread.execute(() -> {
            long start = System.nanoTime();
            try (ProcessCopy _ = sample.copy()) {
                examine(sample, history, () -> located.complete(true));
            } catch (SnapshotException unusable) {
                history.failed(sample.moment(), String.valueOf(unusable.getMessage()));
            } catch (RuntimeException | Error ours) {
                // The program is left to finish, since ending gclens would kill it.
                fault = ours;
            } finally {
                budget.chargeCheck(sample.isCharged() ? System.nanoTime() - start : 0);
                room.release(mebibytes);
                located.complete(true);
            }
        });
        if (!history.counters().isStarted()) {
            located.join();
        }
    }

    private void examine(Sample sample, History history, Runnable located) {
        try (ProcessImage image = sample.copy().image(options.image())) {
            if (history.counters().equals(Counters.UNKNOWN)) {
                // With its name, the counter can be watched before the collector has started.
                history.learn(new Counters(false, Symbols.of(image).addressOf("GC_gc_no"), OptionalLong.empty()));
            }
            try (Snapshot snapshot = Snapshot.of(image, options)) {
                history.learn(
                        new Counters(true, snapshot.collectionCounterAddress(), snapshot.allocationCounterAddress()));
                located.run();
                listener.checked(history.add(sample.moment(), sample.unmapping(), snapshot.check()), sample.copy());
            }
        } catch (NoCollectorException notYet) {
            if (history.counters().isStarted()) {
                throw notYet;
            }
        }
    }

    /** Waits for the samples that are left. */
    @Override
    public void close() {
        thread.close();
        switch (fault) {
            case RuntimeException exception -> throw exception;
            case Error error -> throw error;
            case null, default -> {}
        }
    }
}
