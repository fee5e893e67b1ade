package dev.gclens.analyzer.watch;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/**
 * Keeps sampling to a share of the time that has passed. The shares add up to a quarter, so that sampling makes a run
 * at most a third longer, even if the examining thread has no processor to itself.
 */
final class Budget {
    private static final double CHECKS_SHARE = 0.2;
    private static final double STOPS_SHARE = 0.05;

    /** Most of a stop's time passes in the kernel and the hypervisor, where it cannot be measured from here. */
    static final long STOP_NANOS = 50_000;

    private final LongSupplier clock;
    private final long start;
    private final AtomicLong onChecks = new AtomicLong();
    private long onStops;

    Budget(LongSupplier nanosecondClock) {
        clock = nanosecondClock;
        start = clock.getAsLong();
    }

    boolean allowsCheck() {
        return onChecks.get() <= CHECKS_SHARE * (clock.getAsLong() - start);
    }

    boolean allowsStop() {
        return onStops <= STOPS_SHARE * (clock.getAsLong() - start);
    }

    /** May be called from any thread. */
    void chargeCheck(long nanoseconds) {
        onChecks.addAndGet(nanoseconds);
    }

    void chargeStop() {
        onStops += STOP_NANOS;
    }
}
