package dev.gclens.image.trace.linux;

import java.util.concurrent.locks.LockSupport;

/** Interrupts its maker's {@code waitpid} at short intervals, since that call has no time limit of its own. */
public final class Alarm implements AutoCloseable {
    public static final long PERIOD_NANOS = 20_000_000;

    /** A real-time signal that neither the C library nor the JVM uses. */
    private static final int SIGNAL = 58;

    private final long sleeper = Libc.pthread_self();
    private boolean closed;

    public Alarm() {
        this(PERIOD_NANOS);
    }

    public Alarm(long periodNanos) {
        // Only a handled signal interrupts a call. The handler need do nothing, and must not be Java code.
        Libc.signal(SIGNAL, Libc.addressOf("getpid"));
        Libc.siginterrupt(SIGNAL, 1);
        Thread.ofPlatform().daemon().name("gclens-alarm").start(() -> {
            do {
                LockSupport.parkNanos(periodNanos);
            } while (ring());
        });
    }

    private synchronized boolean ring() {
        return !closed && Libc.pthread_kill(sleeper, SIGNAL) == 0;
    }

    @Override
    public synchronized void close() {
        closed = true;
    }
}
