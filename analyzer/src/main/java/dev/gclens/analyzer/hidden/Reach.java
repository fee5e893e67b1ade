package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.lists.Ints;
import dev.gclens.analyzer.marking.BufferHeader;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Range;
import dev.gclens.image.malloc.MallocHeap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which memory outside the heap the program can get at, and through which word. Chunks are reached one by one, and
 * other mappings a whole area at a time.
 */
final class Reach {
    /** In a chunk this large, where a pointer enters matters: it may be a stack. */
    static final long LARGE_CHUNK = 8 << 10;

    private static final int MAX_TRAIL = 64;

    private final Subject subject;
    private final MallocHeap malloc;
    private final BitSet liveChunks = new BitSet();
    private final List<Word> registers = new ArrayList<>();

    // By chunk: the word that first pointed to it, and the variable or cell that this way began at. Each is an address,
    // or the complement of a position in the list of registers.
    private final long[] referrers;
    private final long[] origins;

    private final Map<Area, Entered> enteredAreas = new HashMap<>();
    private final NavigableMap<Long, Entry> entries = new TreeMap<>();
    private final Deque<Area> waitingAreas = new ArrayDeque<>();
    private final Ints waitingChunks = new Ints();
    private int served;

    /** A pointer into a mapping or a chunk from outside it, with the length that its neighbours state, if any. */
    record Entry(Word word, @Nullable BufferHeader shape) {}

    private record Entered(long referrer, long origin) {}

    Reach(Subject subject) {
        this.subject = subject;
        this.malloc = subject.malloc();
        this.referrers = new long[malloc.count()];
        this.origins = new long[malloc.count()];
    }

    /** Follows a word of live memory, if it points outside the heap. */
    void follow(long slot, long value) {
        Area area = subject.map().at(value);
        if (area == null) {
            return;
        }
        if (area.use() == Area.Use.MAPPING && !area.range().contains(slot)) {
            if (enteredAreas.putIfAbsent(area, new Entered(slot, origin(slot))) == null) {
                waitingAreas.add(area);
            }
            enter(slot, value, area.range().end() - value, false);
        }
        int chunk = area.use() == Area.Use.MALLOC ? malloc.chunkAt(value) : -1;
        if (chunk < 0) {
            return;
        }
        if (!liveChunks.get(chunk)) {
            liveChunks.set(chunk);
            referrers[chunk] = slot;
            origins[chunk] = origin(slot);
            waitingChunks.add(chunk);
        }
        boolean mayBeList = value == malloc.start(chunk)
                && subject.collector()
                        .territory()
                        .sections()
                        .contains(subject.memory().wordOr(value, 0));
        if ((mayBeList || malloc.size(chunk) >= LARGE_CHUNK)
                && !subject.chunk(chunk).contains(slot)) {
            enter(slot, value, malloc.size(chunk), true);
        }
    }

    void follow(Word register) {
        registers.add(register);
        follow(~(long) (registers.size() - 1), register.value());
    }

    /** A chunk that has been reached and not yet read, or -1. */
    int nextChunk() {
        return served < waitingChunks.size() ? waitingChunks.get(served++) : -1;
    }

    @Nullable
    Area nextArea() {
        return waitingAreas.poll();
    }

    boolean isLive(int chunk) {
        return liveChunks.get(chunk);
    }

    BitSet liveChunks() {
        return liveChunks;
    }

    boolean isEntered(Area area) {
        return enteredAreas.containsKey(area);
    }

    /** The entries that point into a range, by the address that they point to. */
    NavigableMap<Long, Entry> entriesIn(Range range) {
        return entries.subMap(range.start(), true, Math.max(range.start(), range.end()), false);
    }

    /** The best word that points to a live chunk: one that states a length, or else the first met. */
    Word referrer(int chunk) {
        Entry entry = entries.get(malloc.start(chunk));
        return entry != null && entry.shape != null ? entry.word : word(referrers[chunk]);
    }

    /** The variable, register or cell's word at which the way to a word begins. */
    Word origin(Word word) {
        return word.register() != null ? word : word(origin(word.address()));
    }

    /** The way from {@link #origin} to a word. A long one keeps its first word and its last ones. */
    Trail trail(Word word) {
        List<Word> words = new ArrayList<>(List.of(word));
        long omitted = 0;
        for (long slot = word.register() == null ? parent(word.address()) : 0; slot != 0; slot = parent(slot)) {
            if (words.size() < MAX_TRAIL || parent(slot) == 0) {
                words.add(word(slot));
            } else {
                omitted++;
            }
        }
        return new Trail(List.copyOf(words.reversed()), 0, omitted);
    }

    /** Of several copies of an owner, the one with the greatest length is the newest. */
    private void enter(long slot, long value, long bytes, boolean exact) {
        Entry known = entries.get(value);
        BufferHeader shape = slot < 0
                ? null
                : BufferHeader.at(subject.memory(), slot, bytes, exact).orElse(null);
        if (known == null || (shape != null && (known.shape == null || shape.usedBytes() > known.shape.usedBytes()))) {
            entries.put(value, new Entry(word(slot), shape));
        }
    }

    private long parent(long slot) {
        int chunk = liveChunkAt(slot);
        Entered entered = chunk >= 0 ? null : enteredAt(slot);
        return chunk >= 0 ? referrers[chunk] : entered == null ? 0 : entered.referrer;
    }

    private long origin(long slot) {
        int chunk = liveChunkAt(slot);
        Entered entered = chunk >= 0 ? null : enteredAt(slot);
        return chunk >= 0 ? origins[chunk] : entered == null ? slot : entered.origin;
    }

    /** A range that the program added as a root is a beginning, even if it lies in a chunk or a mapping. */
    private int liveChunkAt(long slot) {
        int chunk = subject.map().is(slot, Area.Use.MALLOC) && !subject.isScanned(slot) ? malloc.chunkAt(slot) : -1;
        return chunk >= 0 && liveChunks.get(chunk) && origins[chunk] != 0 ? chunk : -1;
    }

    private @Nullable Entered enteredAt(long slot) {
        Area area = subject.map().at(slot);
        return area == null || area.use() != Area.Use.MAPPING || subject.isScanned(slot)
                ? null
                : enteredAreas.get(area);
    }

    private Word word(long slot) {
        return slot < 0
                ? registers.get((int) ~slot)
                : Word.at(slot, subject.memory().word(slot));
    }
}
