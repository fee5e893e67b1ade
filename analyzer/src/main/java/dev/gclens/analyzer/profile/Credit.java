package dev.gclens.analyzer.profile;

/** Keeps some work to a share of the time that passes. A bonus, paid out by degrees, lets a short program be seen too. */
final class Credit {
    /** What a stop costs in the kernel, which cannot be measured from here. */
    private static final long STOP_NANOS = 35_000;

    private static final double BONUS_RATE = 0.5;

    private final double share;
    private final long most;
    private long bonus;
    private long balance;
    private long paidUntil = System.nanoTime();

    /** The {@code most} is what can be saved up, and is the opening balance. */
    Credit(double share, long bonusNanos, long mostNanos) {
        this.share = share;
        this.bonus = bonusNanos;
        this.most = mostNanos;
        this.balance = mostNanos;
    }

    boolean has(long nanos) {
        long now = System.nanoTime();
        long earned = (long) (share * (now - paidUntil));
        long extra = Math.clamp(Math.min(most - balance - earned, (long) (BONUS_RATE * (now - paidUntil))), 0, bonus);
        bonus -= extra;
        balance = Math.min(most, balance + earned + extra);
        paidUntil = now;
        return balance > nanos;
    }

    /** For a stop whose handling began at {@code start}. */
    void chargeStop(long start) {
        balance -= System.nanoTime() - start + STOP_NANOS;
    }
}
