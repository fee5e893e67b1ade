package dev.gclens.analyzer.watch;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Keeps sampling to a share of the time that has passed. A run should be at most half as long again, even on one
 * processor, and that must also cover the check at exit and the JVM's compiling of the analysis.
 */
final class Budget {
    private static final double CHECKS_SHARE = 0.1;
    private static final double STOPS_SHARE = 0.05;

    /** Most of a stop's time passes in the kernel and the hypervisor, where it cannot be measured from here. */
    static final long STOP_NANOS = 50_000;

    private final LongSupplier clock;
    private final long start;
    private final AtomicLong onChecks = new AtomicLong();
    private volatile long latestCheck;
    private long onStops;

    Budget(LongSupplier nanosecondClock) {
        clock = nanosecondClock;
        start = clock.getAsLong();
    }

    boolean allowsCheck() {
        return onChecks.get() + latestCheck <= CHECKS_SHARE * (clock.getAsLong() - start);
    }

    boolean allowsStop() {
        return onStops <= STOPS_SHARE * (clock.getAsLong() - start);
    }

    /** May be called from any thread. */
    void chargeCheck(long nanoseconds) {
        onChecks.addAndGet(nanoseconds);
    }

    /** The next check is expected to take as long as this one, whoever paid for it. */
    void expect(long nanoseconds) {
        latestCheck = nanoseconds;
    }

    void chargeStop() {
        onStops += STOP_NANOS;
    }
}
