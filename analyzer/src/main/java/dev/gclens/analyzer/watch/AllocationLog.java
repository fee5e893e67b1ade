package dev.gclens.analyzer.watch;

import dev.gclens.image.Allocation;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.Words;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The allocations that one process was seen to make, and has not been seen to give up. Once frees can go unseen, another
 * allocation may have taken an entry's place. The entry then counts only with evidence that it is still the same.
 */
final class AllocationLog {
    private static final int MOST_ENTRIES = 8192;
    private static final int WITNESS_BYTES = 64;

    /** Another allocation is unlikely to have both the address and the size of one that is this large. */
    private static final int DISTINCTIVE_BYTES = 1024;

    private final Map<Allocation.Source, NavigableMap<Long, Entry>> bySource = new EnumMap<>(Allocation.Source.class);
    private final Set<Allocation.Source> mayHaveUndoubted = EnumSet.noneOf(Allocation.Source.class);

    /** The {@code witness} is what it began with when it was last known to be the same; null while it still is. */
    private record Entry(Allocation allocation, @Nullable List<Long> witness) {
        boolean holdsIn(Memory memory) {
            Range range = allocation.range();
            if (witness == null || range.length() >= DISTINCTIVE_BYTES) {
                return true;
            }
            // Only an address or a text is unlikely to recur.
            return IntStream.range(0, witness.size())
                    .anyMatch(index -> witness.get(index) >>> Integer.SIZE > 0
                            && witness.get(index) != -1
                            && memory.wordOr(range.start() + (long) index * Long.BYTES, 0) == witness.get(index));
        }
    }

    AllocationLog copy() {
        AllocationLog copy = new AllocationLog();
        bySource.forEach((source, entries) -> copy.from(source).putAll(entries));
        copy.mayHaveUndoubted.addAll(mayHaveUndoubted);
        return copy;
    }

    void add(Allocation allocation) {
        remove(allocation.source(), allocation.range());
        if (from(allocation.source()).size() < MOST_ENTRIES) {
            from(allocation.source()).put(allocation.range().start(), new Entry(allocation, null));
            mayHaveUndoubted.add(allocation.source());
        }
    }

    boolean has(Allocation.Source source, long start) {
        return from(source).containsKey(start);
    }

    /** Removes those that begin in a range. */
    void remove(Allocation.Source source, Range range) {
        from(source)
                .subMap(range.start(), Math.max(range.start() + 1, range.end()))
                .clear();
    }

    void removeIf(Allocation.Source source, LongPredicate isGone) {
        from(source).keySet().removeIf(isGone::test);
    }

    /** From now on, what is in the log from this source may be freed unseen. */
    void doubt(Allocation.Source source, Words memory) {
        if (mayHaveUndoubted.remove(source)) {
            from(source)
                    .replaceAll((_, entry) -> entry.witness == null
                            ? new Entry(entry.allocation, beginning(entry.allocation.range(), memory))
                            : entry);
        }
    }

    /** The log as it is now, to be read later beside a copy of the process. Without {@code GC_free}, no cell is in doubt. */
    Function<Memory, List<Allocation>> snapshot(boolean freesByHand) {
        List<Entry> entries = new ArrayList<>();
        bySource.values().forEach(each -> entries.addAll(each.values()));
        return memory -> entries.stream()
                .filter(entry -> (entry.allocation.source() == Allocation.Source.COLLECTOR && !freesByHand)
                        || entry.holdsIn(memory))
                .map(Entry::allocation)
                .toList();
    }

    private static List<Long> beginning(Range range, Words memory) {
        List<Long> words = new ArrayList<>();
        for (long at = 0; at + Long.BYTES <= Math.min(WITNESS_BYTES, range.length()); at += Long.BYTES) {
            words.add(memory.wordOr(range.start() + at, 0));
        }
        return words;
    }

    private NavigableMap<Long, Entry> from(Allocation.Source source) {
        return bySource.computeIfAbsent(source, _ -> new TreeMap<>());
    }
}
