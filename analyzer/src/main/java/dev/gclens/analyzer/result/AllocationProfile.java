package dev.gclens.analyzer.result;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Which call stacks allocated a program's memory, how much of it is live, and what keeps that. It is estimated from samples.
 *
 * @param collection the number of the one at which live memory was measured; empty for the program's end
 * @param stacks most live bytes first; one without calls stands for what no sample represents
 * @param sites the same, with the stacks that begin alike put together
 * @param timeline by time
 */
public record AllocationProfile(
        String program,
        Duration duration,
        long collections,
        OptionalLong collection,
        List<Entry> stacks,
        List<Entry> sites,
        List<Point> timeline,
        List<Limit> limits) {
    /**
     * What some calls allocated.
     *
     * @param calls innermost first
     * @param keepers most bytes first
     * @param isGrowing whether its live bytes rose throughout the run
     */
    public record Entry(
            List<Call> calls,
            Tally allocated,
            Tally live,
            long samples,
            long liveSamples,
            List<Keeper> keepers,
            boolean isGrowing) {}

    /** A root and the fields that follow it, such as {@code server->sessions}, with the bytes that are reached that way. */
    public record Keeper(String name, long bytes) {}

    /**
     * One collection.
     *
     * @param time since the profile began
     * @param pause empty if it was not timed
     */
    public record Point(long collection, Duration time, long heapBytes, long liveBytes, Optional<Duration> pause) {}

    public Tally allocated() {
        return sites.stream().map(Entry::allocated).reduce(Tally.NONE, Tally::plus);
    }

    public Tally live() {
        return sites.stream().map(Entry::live).reduce(Tally.NONE, Tally::plus);
    }
}
