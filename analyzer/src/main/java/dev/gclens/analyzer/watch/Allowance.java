package dev.gclens.analyzer.watch;

import java.util.EnumMap;
import java.util.Map;

/**
 * What each process may use before the {@link Budget} applies. It is counted and not timed, so that a short test is
 * checked at the same moments in every run, however busy the machine is.
 */
final class Allowance {
    /** Checks are counted in copies of this size, so a large process gets fewer. */
    private static final long UNIT_BYTES = 2 << 20;

    private final Map<Moment, Long> checks = new EnumMap<>(Moment.class);
    private long spareCopies = 64;
    private int stops = 4000;
    private long copyBytes = 1;

    Allowance() {
        for (Moment moment : Moment.values()) {
            checks.put(moment, opening(moment));
        }
    }

    private static long opening(Moment moment) {
        return switch (moment) {
            case COLLECTION -> 3;
            case ALLOCATION -> 6;
            case MAPPING, UNMAP -> 16;
            case THREAD_EXIT -> 4;
            case TIMER, CRASH, EXIT -> 0;
        };
    }

    /** The next copy is expected to be as large as this one. */
    void copied(long bytes) {
        copyBytes = bytes;
    }

    boolean hasCheck(Moment moment) {
        return checks.getOrDefault(moment, 0L) >= units();
    }

    boolean takeCheck(Moment moment) {
        boolean has = hasCheck(moment);
        checks.merge(moment, has ? -units() : 0, Long::sum);
        return has;
    }

    /** For a copy that is examined only if it turns out to be needed. */
    boolean takeSpareCopy() {
        boolean has = spareCopies >= units();
        spareCopies -= has ? units() : 0;
        return has;
    }

    boolean takeStop() {
        boolean has = stops > 0;
        stops -= has ? 1 : 0;
        return has;
    }

    private long units() {
        return Math.ceilDiv(copyBytes, UNIT_BYTES);
    }
}
