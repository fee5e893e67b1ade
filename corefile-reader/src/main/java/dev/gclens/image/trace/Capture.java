package dev.gclens.image.trace;

import dev.gclens.image.SnapshotException;
import dev.gclens.image.trace.copy.CorePlan;
import dev.gclens.image.trace.copy.PackedCopy;
import dev.gclens.image.trace.copy.StoppedProcess;
import dev.gclens.image.trace.linux.Alarm;
import dev.gclens.image.trace.linux.Libc;
import dev.gclens.image.trace.linux.Proc;
import dev.gclens.image.trace.linux.Ptrace;
import dev.gclens.image.trace.linux.Refusal;
import dev.gclens.image.trace.linux.Registers;
import dev.gclens.image.trace.linux.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes a live process as a core. The process is stopped by ptrace alone and is sent no signal, so the kernel lets it
 * go on however gclens ends.
 */
public final class Capture {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final int process;
    private final Set<Integer> tried = new HashSet<>();
    private final Map<Integer, Registers> stopped = new LinkedHashMap<>();
    private long stoppedAt;
    private long pauseNanos;

    private Capture(int process) {
        this.process = process;
    }

    /**
     * Gives the time for which the process was stopped. The id of any of its threads will do. It must not be a
     * {@link Process} of this JVM, because the JDK would take its stop for its end.
     */
    public static Duration write(int id, Path file) {
        String process = Proc.field(Proc.path(id, "status"), "Tgid");
        if (process.isEmpty()) {
            throw new SnapshotException("there is no process " + id + ": `ps` or `pgrep` gives a process's id");
        }
        Capture capture = new Capture(Integer.parseInt(process));
        return TracingThread.call(() -> capture.writeTo(file));
    }

    private Duration writeTo(Path file) {
        try (PackedCopy copy = new PackedCopy(process)) {
            CorePlan plan = copyOrWrite(copy, file);
            if (plan != null) {
                copy.save(plan, file);
            }
            return Duration.ofNanos(pauseNanos);
        } catch (IOException failure) {
            throw new SnapshotException(
                    "process " + process + " could not be captured (" + failure.getMessage()
                            + "): check that it still runs and that the disk has room",
                    failure);
        }
    }

    /** Null if there was no room for a copy, so that the file has been written during the pause. */
    private @Nullable CorePlan copyOrWrite(PackedCopy copy, Path file) throws IOException {
        try {
            CorePlan plan = new CorePlan(stop(), true);
            if (copy.fill(plan)) {
                return plan;
            }
            plan.writeTo(file);
            return null;
        } finally {
            stopped.keySet().forEach(thread -> Ptrace.detach(thread, 0));
            pauseNanos = System.nanoTime() - stoppedAt;
        }
    }

    private StoppedProcess stop() {
        try (Alarm _ = new Alarm()) {
            stoppedAt = System.nanoTime();
            // A thread that is not yet stopped can make another, so look until there is none that is new.
            for (List<Integer> fresh = interruptNewThreads(); !fresh.isEmpty(); fresh = interruptNewThreads()) {
                fresh.forEach(this::awaitStop);
            }
        }
        if (stopped.isEmpty()) {
            throw new SnapshotException("process " + process + " has ended: capture one that is still running");
        }
        return new StoppedProcess(process, List.copyOf(stopped.values()), null);
    }

    private List<Integer> interruptNewThreads() {
        List<Integer> fresh = new ArrayList<>();
        for (int thread : Proc.numbersIn(Proc.path(process, "task"))) {
            if (!tried.add(thread)) {
                continue;
            }
            if (Ptrace.seize(thread, 0)) {
                Ptrace.interrupt(thread);
            } else if (Libc.errno() != Libc.ESRCH && !hasEnded(thread)) {
                throw new SnapshotException("process " + process + " cannot be captured, because "
                        + Refusal.of(thread, false).explanation());
            }
            fresh.add(thread);
        }
        return fresh;
    }

    private void awaitStop(int thread) {
        while (true) {
            Status status = Status.await(thread);
            if (status == null ? hasEnded(thread) : status.kind() == Status.Kind.DEAD) {
                return;
            }
            if (status == null) {
                requirePatience(thread);
            } else if (status.kind() == Status.Kind.SIGNAL) {
                // A signal that was held back would be lost if gclens were killed.
                Ptrace.interrupt(thread);
                Ptrace.resume(thread, status.pendingSignal(), false);
            } else {
                Ptrace.undoInterruption(thread);
                Registers registers = Registers.read(thread);
                if (registers != null) {
                    stopped.put(thread, registers);
                    return;
                }
                requirePatience(thread);
            }
        }
    }

    private void requirePatience(int thread) {
        if (System.nanoTime() - stoppedAt > PATIENCE.toNanos()) {
            throw new SnapshotException("thread " + thread + " did not stop within " + PATIENCE.toSeconds()
                    + " seconds, so it is stuck in the kernel or frozen: try again when it is not");
        }
    }

    private static boolean hasEnded(int thread) {
        return Set.of("", "Z", "X").contains(Proc.field(Proc.path(thread, "status"), "State"));
    }
}
