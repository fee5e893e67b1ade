package dev.gclens.analyzer.watch;

/**
 * Chooses the allocations at which to sample. A stop at each write to the collector's count of allocated bytes would
 * slow a program many times over, so the count is watched in bursts: from the start, and again whenever something
 * suggests that a new container is about to be filled. Within a burst the samples lie ever further apart.
 */
final class HeapFill {
    private static final long FIRST_BURST = 1 << 20;
    private static final long LATER_BURST = 256 << 10;
    private static final long WIDEST_GAP = 64 << 10;

    /** The count is written for each block, but at first, and in some builds always, for each object. */
    private static final long LEAST_PER_WRITE = 256;

    private long burstLeft = FIRST_BURST;
    private long lastCount;
    private long allocated;
    private long gap = 64;
    private long nextCopy = gap;
    private long nextCheck = 1024;

    /** What is due after a write. */
    enum Due {
        NOTHING,
        /** A copy, to be examined if it is still the latest when the program lets go of something. */
        SPARE_COPY,
        CHECK
    }

    boolean isWatching() {
        return burstLeft > 0;
    }

    void pause() {
        burstLeft = 0;
    }

    /** Begins a burst, or prolongs this one. The count is the collector's at present. */
    void restart(long count) {
        if (!isWatching()) {
            lastCount = count;
            gap = 1024;
            nextCheck = allocated + WIDEST_GAP / 4;
        }
        gap = Math.min(gap, 1024);
        nextCopy = allocated + gap;
        burstLeft = Math.max(burstLeft, LATER_BURST);
    }

    Due wrote(long count) {
        // A collection sets the count back to zero.
        long bytes = count >= lastCount ? count - lastCount : count;
        lastCount = count;
        allocated += bytes;
        burstLeft -= Math.max(bytes, LEAST_PER_WRITE);
        if (allocated < nextCopy) {
            return Due.NOTHING;
        }
        gap = Math.min(gap + gap / 2, WIDEST_GAP);
        nextCopy = allocated + gap;
        if (allocated < nextCheck) {
            return Due.SPARE_COPY;
        }
        nextCheck = 4 * allocated;
        return Due.CHECK;
    }
}
