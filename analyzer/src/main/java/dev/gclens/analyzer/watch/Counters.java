package dev.gclens.analyzer.watch;

import java.util.OptionalLong;

/**
 * Where a process's collector counts, as far as is known.
 *
 * @param isStarted whether the collector has been seen with a heap
 * @param collections the address of its count of collections
 * @param allocated the address of its count of bytes allocated since the last one
 */
record Counters(boolean isStarted, OptionalLong collections, OptionalLong allocated) {
    static final Counters UNKNOWN = new Counters(false, OptionalLong.empty(), OptionalLong.empty());

    /** These, with the gaps filled from what was known before. */
    Counters or(Counters known) {
        return new Counters(
                isStarted || known.isStarted,
                collections.isPresent() ? collections : known.collections,
                allocated.isPresent() ? allocated : known.allocated);
    }
}
