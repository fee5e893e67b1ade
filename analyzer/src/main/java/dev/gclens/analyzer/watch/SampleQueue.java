package dev.gclens.analyzer.watch;

import dev.gclens.image.trace.copy.ProcessCopy;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Has samples examined, in order, on a thread of its own, while the program goes on. */
final class SampleQueue implements AutoCloseable {
    /** The program waits rather than let unexamined copies take more than this. */
    private static final int MAX_WAITING_MEBIBYTES = 256;

    private final Examiner examiner;
    private final Budget budget;
    private final Semaphore room = new Semaphore(MAX_WAITING_MEBIBYTES);
    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("gclens-examine").daemon().factory());
    private volatile @Nullable Throwable fault;

    SampleQueue(Examiner examiner, Budget budget) {
        this.examiner = examiner;
        this.budget = budget;
    }

    boolean isIdle() {
        return room.availablePermits() == MAX_WAITING_MEBIBYTES;
    }

    /** Takes over the sample's copy. Until the collector is known, waits to learn where its counters are. */
    void submit(Sample sample, History history) {
        int mebibytes = Math.clamp(sample.copy().copiedBytes() >> 20, 1, MAX_WAITING_MEBIBYTES);
        room.acquireUninterruptibly(mebibytes);
        boolean waits = !history.knowledge().counters().isStarted();
        CompletableFuture<Boolean> located = new CompletableFuture<>();
        thread.execute(() -> {
            long start = System.nanoTime();
            try (ProcessCopy _ = sample.copy()) {
                examine(sample, history, () -> located.complete(true));
            }
            budget.expect(System.nanoTime() - start);
            budget.chargeCheck(sample.isCharged() ? System.nanoTime() - start : 0);
            room.release(mebibytes);
            located.complete(true);
        });
        if (waits) {
            located.join();
        }
    }

    /** Has a sample examined while the program waits. The copy stays the caller's. */
    Optional<Examiner.Outcome> await(Sample sample, History history) {
        return CompletableFuture.supplyAsync(() -> examine(sample, history, () -> {}), thread)
                .join();
    }

    /** Runs once the samples that are waiting have been examined. */
    void then(Runnable action) {
        thread.execute(action);
    }

    /** A fault of our own waits until the program has finished, since ending gclens would kill it. */
    private Optional<Examiner.Outcome> examine(Sample sample, History history, Runnable located) {
        try {
            return examiner.examine(sample, history, located);
        } catch (OutOfMemoryError full) {
            history.coverage().ranOutOfMemory();
        } catch (RuntimeException | Error ours) {
            fault = ours;
        }
        return Optional.empty();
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
