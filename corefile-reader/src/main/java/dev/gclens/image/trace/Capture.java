package dev.gclens.image.trace;

import dev.gclens.image.SnapshotException;
import dev.gclens.image.trace.copy.CorePlan;
import dev.gclens.image.trace.copy.PackedCopy;
import dev.gclens.image.trace.copy.StoppedProcess;
import dev.gclens.image.trace.linux.Alarm;
import dev.gclens.image.trace.linux.CutTransfer;
import dev.gclens.image.trace.linux.Interruption;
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
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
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
    private final Map<Integer, Interruption> interruptions = new HashMap<>();
    private final Map<Integer, CutTransfer> cut = new HashMap<>();
    private final Set<Integer> leftShort = new TreeSet<>();
    private long stoppedAt;
    private long pauseNanos;

    /**
     * What a capture did to its process.
     *
     * @param pause for how long it was stopped
     * @param leftShort the threads whose write or receive was cut short, because its other end did not answer in time
     */
    public record Effect(Duration pause, List<Integer> leftShort) {}

    private Capture(int process) {
        this.process = process;
    }

    /**
     * The id of any of its threads will do. It must not be a
     * {@link Process} of this JVM, because the JDK would take its stop for its end.
     */
    public static Effect write(int id, Path file) {
        String process = Proc.field(Proc.path(id, "status"), "Tgid");
        if (process.isEmpty()) {
            throw new SnapshotException("there is no process " + id + ": `ps` or `pgrep` gives a process's id");
        }
        Capture capture = new Capture(Integer.parseInt(process));
        return TracingThread.call(() -> {
            capture.writeTo(file);
            return new Effect(Duration.ofNanos(capture.pauseNanos), List.copyOf(capture.leftShort));
        });
    }

    private void writeTo(Path file) {
        try (PackedCopy copy = new PackedCopy(process)) {
            CorePlan plan = copyOrWrite(copy, file);
            if (plan != null) {
                copy.save(plan, file);
            }

        } catch (IOException failure) {
            throw new SnapshotException(
                    "process " + process + " could not be captured (" + failure.getMessage()
                            + "): check that it still runs and that the disk has room",
                    failure);
        } finally {
            completeTransfers();
        }
    }

    /** The process runs meanwhile, since another of its threads may be at the other end. */
    private void completeTransfers() {
        cut.values().forEach(CutTransfer::start);
        long start = System.nanoTime();
        try (Alarm _ = new Alarm()) {
            while (!cut.isEmpty()) {
                Status status = Status.awaitAny();
                if (status != null) {
                    cut.computeIfPresent(status.thread(), (_, transfer) -> transfer.endsWith(status) ? null : transfer);
                } else if (System.nanoTime() - start > PATIENCE.toNanos()) {
                    leftShort.addAll(cut.keySet());
                    cut.keySet().removeIf(Capture::hasEnded);
                    cut.keySet().forEach(Ptrace::interrupt);
                }
            }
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
            stopped.keySet().stream()
                    .filter(thread -> !cut.containsKey(thread))
                    .forEach(thread -> Ptrace.detach(thread, 0));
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
        return new StoppedProcess(process, List.copyOf(stopped.values()), null, List.of());
    }

    private List<Integer> interruptNewThreads() {
        List<Integer> fresh = new ArrayList<>();
        for (int thread : Proc.numbersIn(Proc.path(process, "task"))) {
            if (!tried.add(thread)) {
                continue;
            }
            if (Ptrace.seize(thread, 0)) {
                interruptions.put(thread, Interruption.of(thread));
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
                Interruption interruption = interruptions.getOrDefault(thread, Interruption.NONE);
                interruption.undo(status);
                Registers registers = Registers.read(thread);
                if (registers != null) {
                    stopped.put(thread, registers);
                    CutTransfer.of(registers, interruption).ifPresent(transfer -> cut.put(thread, transfer));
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
