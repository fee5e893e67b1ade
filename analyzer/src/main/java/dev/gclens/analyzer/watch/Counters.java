package dev.gclens.analyzer.watch;

import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.Vitals;
import dev.gclens.model.bdwgc.CollectionCallback;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Where a process's collector can be seen at work, as far as is known.
 *
 * @param isStarted whether the collector has been seen with a heap
 * @param collections the address of its count of collections
 * @param allocated the address of its count of bytes allocated since the last one
 * @param heapEnd the address of a variable that is 0 until it has a heap
 *
 */
record Counters(
        boolean isStarted,
        OptionalLong collections,
        OptionalLong allocated,
        OptionalLong heapEnd,
        Optional<CollectionCallback> callback) {
    static final Counters UNKNOWN =
            new Counters(false, OptionalLong.empty(), OptionalLong.empty(), OptionalLong.empty(), Optional.empty());

    /** With their names, collections can be seen from the collector's start. */
    static Counters named(Symbols symbols) {
        return new Counters(
                false,
                symbols.addressOf("GC_gc_no"),
                OptionalLong.empty(),
                symbols.addressOf(Probes.HEAP_END),
                CollectionCallback.find(symbols));
    }

    static Counters of(Vitals vitals) {
        return new Counters(
                true,
                vitals.counters().collections(),
                vitals.counters().allocation(),
                OptionalLong.empty(),
                Optional.empty());
    }

    /** These, with the gaps filled from what was known before. */
    Counters or(Counters known) {
        return new Counters(
                isStarted || known.isStarted,
                collections.isPresent() ? collections : known.collections,
                allocated.isPresent() ? allocated : known.allocated,
                known.heapEnd.isPresent() ? known.heapEnd : heapEnd,
                callback.or(known::callback));
    }
}
