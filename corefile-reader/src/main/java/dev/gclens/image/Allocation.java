package dev.gclens.image;

/** Memory that a tracer saw a process get. */
public record Allocation(Source source, Range range, CallStack calls) {
    /** Who gave it. A capture stores the ordinal. */
    public enum Source {
        KERNEL,
        MALLOC,
        COLLECTOR
    }
}
