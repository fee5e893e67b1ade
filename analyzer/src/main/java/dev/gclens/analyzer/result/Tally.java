package dev.gclens.analyzer.result;

/** A number of objects and the bytes of their cells. */
public record Tally(long objects, long bytes) {
    public static final Tally NONE = new Tally(0, 0);

    public Tally plus(Tally other) {
        return new Tally(objects + other.objects, bytes + other.bytes);
    }

    /** As in {@code 1,000 objects (31 KiB)}. */
    @Override
    public String toString() {
        return Quantities.count(objects, "object") + " (" + Quantities.bytes(bytes) + ")";
    }
}
