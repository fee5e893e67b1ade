package dev.gclens.analyzer.grading;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Tally;
import java.util.OptionalLong;

/**
 * Gives each finding its severity.
 *
 * @param maxFalseRetention the user's limit, over which a false retention is an error however it is shown
 */
public record Severities(OptionalLong maxFalseRetention, long reachableBytes) {
    private static final long NOTICEABLE_BYTES = 64 << 10;
    private static final long MUCH_BYTES = 1 << 20;

    /** Libraries keep tables for good, some of them by offsets that no search can follow. */
    private static final long NATIVE_LEAK_BYTES = 256 << 10;

    /** For a stake that is weighed against memory in use outside the heap too. */
    public Severities beside(long otherBytes) {
        return new Severities(maxFalseRetention, reachableBytes + otherBytes);
    }

    public Severity of(Rule rule, Cause cause, Proof proof, Tally stake) {
        long bytes = stake.bytes();
        if (rule == Rule.FALSE_RETENTION && bytes > maxFalseRetention.orElse(Long.MAX_VALUE)) {
            return Severity.ERROR;
        }
        if (proof == Proof.GUESS || cause == Cause.STALE_STACK || cause == Cause.RUNTIME_INTERNAL) {
            return Severity.NOTE;
        }
        if (rule == Rule.WASTE || cause == Cause.FREED || cause == Cause.FINALIZED) {
            return proof.isProved() ? Severity.WARNING : Severity.NOTE;
        }
        boolean isMuch = bytes > MUCH_BYTES && bytes > reachableBytes / 10;
        if (proof == Proof.OPEN) {
            return isMuch ? Severity.WARNING : Severity.NOTE;
        }
        if (cause == Cause.NATIVE) {
            boolean addsUp = bytes > MUCH_BYTES || (bytes >= NATIVE_LEAK_BYTES && bytes > reachableBytes / 10);
            return addsUp ? Severity.WARNING : Severity.NOTE;
        }
        if (rule != Rule.FALSE_RETENTION || (proof == Proof.CERTAIN && isMuch)) {
            return Severity.ERROR;
        }
        return bytes >= NOTICEABLE_BYTES ? Severity.WARNING : Severity.NOTE;
    }
}
