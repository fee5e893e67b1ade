package dev.gclens.analyzer.profile;

/** Keeps some work to a share of the time that passes. */
final class Credit {
    /** What a stop costs in the kernel, which cannot be measured from here. */
    private static final long STOP_NANOS = 40_000;

    private final double share;
    private final long most;
    private long balance;
    private long paidUntil = System.nanoTime();

    /** The {@code most} is what can be saved up, and is the opening balance. */
    Credit(double share, long mostNanos) {
        this.share = share;
        this.most = mostNanos;
        this.balance = mostNanos;
    }

    boolean has(long nanos) {
        long now = System.nanoTime();
        grant((long) (share * (now - paidUntil)));
        paidUntil = now;
        return balance > nanos;
    }

    void grant(long nanos) {
        balance = Math.min(most, balance + nanos);
    }

    /** For a stop whose handling began at {@code start}. */
    void chargeStop(long start) {
        balance -= System.nanoTime() - start + STOP_NANOS;
    }
}
