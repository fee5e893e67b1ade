package dev.gclens.analyzer.result;

/** The reachable objects of one description, in an older snapshot and in a newer one. */
public record Change(String name, Tally before, Tally after) {
    /** Negative if they shrank. */
    public long grownBytes() {
        return after.bytes() - before.bytes();
    }

    public long grownObjects() {
        return after.objects() - before.objects();
    }
}
