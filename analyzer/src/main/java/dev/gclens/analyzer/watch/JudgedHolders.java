package dev.gclens.analyzer.watch;

import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Words;
import dev.gclens.image.trace.WatchedWord;
import dev.gclens.model.LiveHeap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The holders that a full check has judged. New suspects in one of them need no second check, for as long as it is the
 * same allocation and they are not far more than before.
 */
final class JudgedHolders {
    private final NavigableMap<Long, Judged> byStart = new TreeMap<>();
    private final Set<Long> reported;
    private final RangeSet collectorCode;

    /**
     * One of them.
     *
     * @param suspects how many it had
     * @param anchor a word whose {@code value} shows that a chunk or mapping is still the same; 0 if none is needed
     */
    record Judged(Range range, long suspects, long anchor, long value) {}

    /** {@code reported} has the starts of those that are errors. */
    JudgedHolders(List<Judged> holders, Set<Long> reported, RangeSet collectorCode) {
        holders.forEach(holder -> byStart.put(holder.range.start(), holder));
        this.reported = new HashSet<>(reported);
        this.collectorCode = collectorCode;
    }

    /** These, and those of an earlier check that had no suspect at this one. */
    JudgedHolders after(JudgedHolders earlier) {
        earlier.byStart.forEach((start, holder) -> {
            if (byStart.putIfAbsent(start, holder) == null && earlier.reported.contains(start)) {
                reported.add(start);
            }
        });
        return this;
    }

    /** Counts the suspects that a check has just seen, and adds the cells among them, whatever it made of those. */
    void count(WordList suspects, LiveHeap heap) {
        Map<Judged, Long> counts = new HashMap<>();
        for (int index = 0; index < suspects.size(); index++) {
            Range cell = heap.cellAt(suspects.address(index));
            Judged holder = cell.isEmpty() ? at(suspects.address(index)) : new Judged(cell, 0, 0, 0);
            if (holder != null) {
                counts.merge(holder, 1L, Long::sum);
            }
        }
        counts.forEach((holder, count) ->
                byStart.put(holder.range.start(), new Judged(holder.range, count, holder.anchor, holder.value)));
    }

    /** For each collection. */
    void forgetTheGone(Words memory, LiveHeap heap) {
        byStart.values().removeIf(holder -> {
            long start = holder.range.start();
            return heap.sections().contains(start)
                    ? heap.blockAt(start) == null || !heap.unmarkedCellAt(start).isEmpty()
                    : holder.anchor != 0 && memory.wordOr(holder.anchor, 0) != holder.value;
        });
        reported.retainAll(byStart.keySet());
    }

    /** An error may have been cleared by the overwriting of this word, and its holder must then be judged anew. */
    void forgetError(long address) {
        Judged holder = at(address);
        if (holder != null && reported.remove(holder.range.start())) {
            byStart.remove(holder.range.start());
        }
    }

    /** Whether each of these words lies in a judged holder. */
    boolean cover(WordList news) {
        Map<Judged, Long> counts = new HashMap<>();
        return IntStream.range(0, news.size()).allMatch(index -> {
            Judged holder = at(news.address(index));
            return holder != null
                    && (reported.contains(holder.range.start())
                            || counts.merge(holder, 1L, Long::sum) <= 2 * holder.suspects + 1);
        });
    }

    /** Those of the words that use could still convict. */
    Stream<WatchedWord> inDoubt(WordList news, LiveHeap heap) {
        return IntStream.range(0, news.size())
                .filter(index -> {
                    Judged holder = at(news.address(index));
                    return holder != null && !reported.contains(holder.range.start());
                })
                .mapToObj(index -> new WatchedWord(
                        news.address(index), news.value(index), heap.unmarkedCellAt(news.value(index)), collectorCode))
                .filter(word ->
                        !word.target().isEmpty() && word.value() - word.target().start() < Long.BYTES);
    }

    private @Nullable Judged at(long address) {
        Map.Entry<Long, Judged> below = byStart.floorEntry(address);
        return below != null && below.getValue().range.contains(address) ? below.getValue() : null;
    }
}
