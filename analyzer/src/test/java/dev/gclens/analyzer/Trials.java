package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.image.MissingMemoryException;
import dev.gclens.image.SnapshotException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/** Requires each damaged input to end in a report or a refusal, within a cap on time and on memory. */
final class Trials {
    private static final int MAX_SECONDS = 30;
    private static final long MAX_ALLOCATION = 256 << 20;
    private static final int MAX_FAULTS = 5;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Options OPTIONS = Options.DEFAULTS.withoutDebugInformation();

    private final List<String> faults = new ArrayList<>();
    private volatile int current;
    private int reports;
    private long mostAllocated;

    private Trials() {}

    static void run(String kind, int count, Path file, Mutant mutant) {
        Trials trials = new Trials();
        FutureTask<Void> task = new FutureTask<>(() -> {
            for (int seed = 0; seed < count && trials.faults.size() < MAX_FAULTS; seed++) {
                mutant.damage(new SplittableRandom(seed));
                trials.attempt(file, seed);
            }
            return null;
        });
        trials.await(task, Thread.ofPlatform().daemon().start(task));
        assertThat(trials.faults).as(kind).isEmpty();
        assertThat(trials.reports).as("%s that get past the reader", kind).isGreaterThan(count / 20);
        System.out.println(kind + ": " + trials.reports + " reports, " + (count - trials.reports)
                + " refusals, at most " + Quantities.bytes(trials.mostAllocated) + " allocated");
    }

    private void await(FutureTask<Void> task, Thread worker) {
        for (int seen = -1; seen != current; ) {
            seen = current;
            try {
                task.get(MAX_SECONDS, TimeUnit.SECONDS);
                return;
            } catch (TimeoutException stillBusy) {
                // It is a hang only if the seed has not moved on.
            } catch (InterruptedException | ExecutionException failure) {
                throw new AssertionError("seed " + current, failure);
            }
        }
        throw new AssertionError("seed " + current + " hangs at " + ownFrames(worker.getStackTrace()));
    }

    private void attempt(Path file, int seed) {
        current = seed;
        long before = THREADS.getCurrentThreadAllocatedBytes();
        try (Snapshot snapshot = Snapshot.open(file, OPTIONS)) {
            snapshot.check();
            if (seed % 10 == 0) {
                snapshot.analyze();
                assertThat(snapshot.atlas().blocks().tiles()).hasSizeLessThanOrEqualTo(2048);
            }
            reports++;
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError failure) {
            boolean isRefusal = failure instanceof SnapshotException
                    && !(failure instanceof MissingMemoryException)
                    && failure.getMessage().contains(": ");
            if (!isRefusal) {
                faults.add("seed " + seed + ": " + failure + " at " + ownFrames(failure.getStackTrace()));
            }
        }
        long allocated = THREADS.getCurrentThreadAllocatedBytes() - before;
        mostAllocated = Math.max(mostAllocated, allocated);
        if (allocated > MAX_ALLOCATION) {
            faults.add("seed " + seed + " allocates " + Quantities.bytes(allocated));
        }
    }

    private static List<StackTraceElement> ownFrames(StackTraceElement[] frames) {
        return Stream.of(frames)
                .filter(frame -> frame.getClassName().startsWith("dev.gclens"))
                .limit(5)
                .toList();
    }
}
