package dev.gclens.image.trace;

import dev.gclens.image.CallStack;
import dev.gclens.image.Signals;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.trace.linux.Alarm;
import dev.gclens.image.trace.linux.EventWatchpoints;
import dev.gclens.image.trace.linux.Libc;
import dev.gclens.image.trace.linux.Proc;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.image.trace.linux.Ptrace;
import dev.gclens.image.trace.linux.Refusal;
import dev.gclens.image.trace.linux.Registers;
import dev.gclens.image.trace.linux.Status;
import dev.gclens.image.trace.linux.Watchpoints;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/**
 * Watches words of a process that is already running, in a way that leaves nothing behind however gclens ends. It writes
 * nothing there, and interrupts no thread. The watchpoints are events that vanish with us, and their signal is one that
 * the process ignores. The kernel keeps any other signal while we look, and undoes the tracing when our thread ends.
 */
public final class Attachment implements WatchedProcess {
    private static final List<Integer> IGNORED_BY_DEFAULT = List.of(Signals.URG, Signals.WINCH);

    private final int process;
    private final int wordSize;
    private final int signal;
    private final Map<Integer, EventWatchpoints> threads = new LinkedHashMap<>();
    private List<Watchpoints.Watchpoint> watched = List.of();
    private int currentThread;

    /** Hears of the process, on the tracing thread. */
    public interface Listener {
        /** The thread stays stopped during the call. */
        void touched(long address);

        void tick();
    }

    private Attachment(int process, int wordSize) {
        this.process = process;
        this.wordSize = wordSize;
        this.currentThread = process;
        long handled = Proc.signals(Proc.path(process, "status"), "SigCgt");
        this.signal = IGNORED_BY_DEFAULT.stream()
                .filter(each -> (handled & Signals.bit(each)) == 0)
                .min(Comparator.comparingInt(
                        each -> threadsBlocking(process, each).size()))
                .orElseThrow(() -> refusal("it handles both SIGURG and SIGWINCH, one of which must be harmless to it"));
    }

    /** Returns when the time is up, or the process ends or execs. Gives the threads that block the signal, and went unseen. */
    public static List<Integer> follow(
            int process, int wordSize, Duration time, long periodNanos, Function<WatchedProcess, Listener> listeners) {
        return TracingThread.call(() -> {
            Attachment attachment = new Attachment(process, wordSize);
            try (Alarm _ = new Alarm(periodNanos)) {
                attachment.seize();
                Listener listener = listeners.apply(attachment);
                attachment.spreadWatchpoints();
                List<Integer> unseen = threadsBlocking(process, attachment.signal);
                attachment.listen(listener, time, periodNanos);
                return unseen;
            } finally {
                attachment.threads.values().forEach(EventWatchpoints::close);
            }
        });
    }

    @Override
    public ProcessMemory memory() {
        return new ProcessMemory(currentThread);
    }

    @Override
    public int wordSize() {
        return wordSize;
    }

    @Override
    public long word(long address) {
        return memory().word(address, wordSize);
    }

    @Override
    public void watch(List<Watchpoints.Watchpoint> wanted) {
        watched = wanted;
    }

    @Override
    public void spreadWatchpoints() {
        threads.keySet().forEach(this::update);
    }

    @Override
    public Optional<CallStack.Copied> copyStack(int bytes) {
        return Optional.ofNullable(Registers.readGeneral(currentThread)).map(registers -> registers.copyStack(bytes));
    }

    private void seize() {
        // A thread that is not yet traced can make another, so look until there is none that is new.
        for (Set<Integer> tried = new HashSet<>(); tried.addAll(Proc.numbersIn(Proc.path(process, "task"))); ) {
            for (int thread : tried) {
                if (!threads.containsKey(thread) && Ptrace.seize(thread, Ptrace.FOLLOW_THREADS | Ptrace.FOLLOW_EXEC)) {
                    threads.put(thread, new EventWatchpoints(thread, signal));
                }
            }
        }
        if (threads.isEmpty()) {
            throw refusal(Refusal.of(process, false).explanation());
        }
    }

    private void listen(Listener listener, Duration time, long periodNanos) {
        long start = System.nanoTime();
        for (long lastTick = start; !threads.isEmpty() && System.nanoTime() - start < time.toNanos(); ) {
            Status status = Status.awaitAnyInPlace();
            if (status != null && status.kind() == Status.Kind.EXEC) {
                return;
            }
            if (status != null) {
                handle(status, listener);
            }
            if (System.nanoTime() - lastTick > periodNanos / 2) {
                listener.tick();
                lastTick = System.nanoTime();
            }
        }
    }

    private void handle(Status status, Listener listener) {
        int thread = status.thread();
        EventWatchpoints events = threads.computeIfAbsent(thread, _ -> new EventWatchpoints(thread, signal));
        if (status.kind() == Status.Kind.DEAD) {
            events.close();
            threads.remove(thread);
            return;
        }
        currentThread = thread;
        OptionalLong touched = events.touched(status.pendingSignal());
        touched.ifPresent(listener::touched);
        update(thread);
        if (status.kind() == Status.Kind.SUSPENDED) {
            Ptrace.listen(thread);
        } else {
            Ptrace.resume(thread, touched.isPresent() ? 0 : status.pendingSignal(), false);
        }
    }

    private void update(int thread) {
        if (!Objects.requireNonNull(threads.get(thread)).set(watched)) {
            throw refusal("the kernel refuses it a watchpoint (" + Libc.strerror(Libc.errno())
                    + "): kernel.perf_event_paranoid must"
                    + " be 2 or less, a container must allow perf_event_open, and each thread takes four descriptors");
        }
    }

    private static List<Integer> threadsBlocking(int process, int signal) {
        return Proc.numbersIn(Proc.path(process, "task")).stream()
                .filter(thread -> (Proc.signals(Proc.path(thread, "status"), "SigBlk") & Signals.bit(signal)) != 0)
                .toList();
    }

    private SnapshotException refusal(String reason) {
        return new SnapshotException("process " + process + " cannot be profiled as it runs, because " + reason
                + "; or have `gclens profile --` start it");
    }
}
