package dev.gclens.model.bdwgc;

import dev.gclens.image.RangeSet;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.image.symbol.Symbols;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The function that bdwgc calls at each stage of a collection, by which a tracer without watchpoints can stop there.
 *
 * @param variable the address of the pointer to it
 * @param idleFunction one of the collector's that has no effect
 */
public record CollectionCallback(long variable, long idleFunction) {
    /** GC_EVENT_MARK_END, which follows the count of the collection and precedes the restart of the world. */
    public static final int MARKING_ENDED = 2;

    /** By names alone, and so before the collector has started. */
    public static Optional<CollectionCallback> find(Symbols symbols) {
        Optional<Symbol> idle = symbols.named("GC_get_gc_no").or(() -> symbols.named("GC_get_version"));
        return idle.flatMap(function -> symbols.named("GC_on_collection_event", List.of(function.module()))
                .map(Symbol::start)
                .or(() -> bySetter(symbols, new RangeSet(function.module().data())))
                .map(variable -> new CollectionCallback(variable, function.start())));
    }

    /** The setter and the getter share that variable, and the lock, which other setters take too. */
    private static Optional<Long> bySetter(Symbols symbols, RangeSet data) {
        Set<Long> shared = new HashSet<>(symbols.mentionedBy("GC_set_on_collection_event"));
        shared.retainAll(symbols.mentionedBy("GC_get_on_collection_event"));
        shared.removeAll(symbols.mentionedBy("GC_set_on_heap_resize"));
        shared.removeIf(address -> address % Long.BYTES != 0 || !data.contains(address));
        return shared.stream().filter(_ -> shared.size() == 1).findFirst();
    }
}
