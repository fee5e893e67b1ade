package dev.gclens.model;

import java.util.List;
import java.util.OptionalLong;

/**
 * A collector's identity and running figures. One that it does not keep, or that cannot be found, is absent.
 *
 * @param version the release line of its layout; may be empty
 * @param runtime the language runtime that was recognised; may be empty
 * @param settings phrases such as {@code interior pointers on}
 * @param threshold the bytes of allocation after which the next collection starts
 */
public record Vitals(
        String name,
        String version,
        String runtime,
        List<String> settings,
        Phase phase,
        OptionalLong collections,
        OptionalLong bytesSinceCollection,
        OptionalLong threshold,
        Counters counters) {

    /** The setting of a collector that may not run, as between {@code GC_disable} and {@code GC_enable}. */
    public static final String DISABLED = "collection disabled";

    /** What the collector is doing. */
    public enum Phase {
        IDLE,
        MARKING,
        SWEEPING
    }

    /** Where a tracer can watch the collector work: the count of collections, and of bytes allocated since one. */
    public record Counters(OptionalLong collections, OptionalLong allocation) {
        public static final Counters NONE = new Counters(OptionalLong.empty(), OptionalLong.empty());
    }

    /** For a collector that keeps no count of bytes, and is never seen at work. */
    public static Vitals idle(String name, List<String> settings, OptionalLong collections) {
        OptionalLong none = OptionalLong.empty();
        return new Vitals(name, "", "", settings, Phase.IDLE, collections, none, none, Counters.NONE);
    }

    Vitals withRuntime(String runtime) {
        return new Vitals(
                name, version, runtime, settings, phase, collections, bytesSinceCollection, threshold, counters);
    }
}
