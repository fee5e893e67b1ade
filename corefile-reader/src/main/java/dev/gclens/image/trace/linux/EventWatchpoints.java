package dev.gclens.image.trace.linux;

import dev.gclens.image.Signals;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/**
 * One thread's watchpoints, as performance events that send it a signal. Unlike {@link Watchpoints}, they can be set while
 * it runs, and they vanish with their owner. Containers and some distributions forbid them.
 */
public final class EventWatchpoints implements AutoCloseable {
    private static final int PERF_EVENT_OPEN = 298;
    private static final long MODIFY_ATTRIBUTES = 0x4008240bL;
    private static final int CLOSE_ON_EXEC = 8;
    private static final int SET_FLAGS = 4;
    private static final int SET_SIGNAL = 10;
    private static final int SET_OWNER = 15;
    private static final int ASYNCHRONOUS = 0x2000;
    private static final int POLL_IN = 1;

    private final int thread;
    private final int signal;
    private final List<Event> events = new ArrayList<>();

    private static final class Event {
        final int descriptor;
        Watchpoints.Watchpoint watchpoint;
        boolean isOn = true;

        Event(int descriptor, Watchpoints.Watchpoint watchpoint) {
            this.descriptor = descriptor;
            this.watchpoint = watchpoint;
        }

        void change(Watchpoints.Watchpoint wanted, boolean on) {
            watchpoint = wanted;
            isOn = on;
            Libc.ioctl(descriptor, MODIFY_ATTRIBUTES, attributes(wanted, on));
        }
    }

    public EventWatchpoints(int thread, int signal) {
        this.thread = thread;
        this.signal = signal;
    }

    /** Sets these, four at most, and no others. If the kernel refuses, {@link Libc#errno} says why. */
    public boolean set(List<Watchpoints.Watchpoint> wanted) {
        List<Watchpoints.Watchpoint> missing = new ArrayList<>(wanted);
        List<Event> spare = new ArrayList<>(events);
        spare.removeIf(event -> event.isOn && missing.remove(event.watchpoint));
        for (Event event : spare) {
            if (!missing.isEmpty()) {
                event.change(missing.removeFirst(), true);
            } else if (event.isOn) {
                event.change(event.watchpoint, false);
            }
        }
        return missing.stream().allMatch(this::open) || Libc.errno() == Libc.ESRCH;
    }

    /** The address that was touched, if the signal at which the thread has stopped is one of ours. */
    public OptionalLong touched(int pending) {
        SignalInfo info = pending == signal && !events.isEmpty() ? Ptrace.signalInfo(thread) : null;
        return events.stream()
                .filter(event -> info != null && info.code() == POLL_IN && info.descriptor() == event.descriptor)
                .mapToLong(event -> event.watchpoint.address())
                .findFirst();
    }

    /** Closes, and says whether the thread has yet to take a signal of ours. */
    public boolean closeWithSignalPending() {
        boolean wasOpen = !events.isEmpty();
        close();
        return wasOpen && (Proc.signals(Proc.path(thread, "status"), "SigPnd") & Signals.bit(signal)) != 0;
    }

    @Override
    public void close() {
        events.forEach(event -> Libc.close(event.descriptor));
        events.clear();
    }

    private boolean open(Watchpoints.Watchpoint watchpoint) {
        // It must not count before it can signal.
        int descriptor =
                (int) Libc.syscall(PERF_EVENT_OPEN, attributes(watchpoint, false), thread, -1, -1, CLOSE_ON_EXEC);
        if (descriptor >= 0) {
            Libc.fcntl(descriptor, SET_OWNER, new int[] {0, thread});
            Libc.fcntl(descriptor, SET_SIGNAL, signal);
            Libc.fcntl(descriptor, SET_FLAGS, ASYNCHRONOUS);
            events.add(new Event(descriptor, watchpoint));
            events.getLast().change(watchpoint, true);
        }
        return descriptor >= 0;
    }

    /** The first 72 bytes of perf_event_attr. */
    private static long[] attributes(Watchpoints.Watchpoint watchpoint, boolean isOn) {
        long breakpointOfSize72 = 5 | 72L << 32;
        long notInKernelOrHypervisor = 0b110_0000;
        long period = 1;
        long access = watchpoint.includesReads() ? 3 : 2;
        return new long[] {
            breakpointOfSize72,
            0,
            period,
            0,
            0,
            notInKernelOrHypervisor | (isOn ? 0 : 1),
            access << 32,
            watchpoint.address(),
            Integer.BYTES
        };
    }
}
