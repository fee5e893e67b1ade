package dev.gclens.image.malloc;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.List;

/** Drops the chunks in thread caches and fast bins, which are free although their neighbours call them allocated. */
final class CachedChunks {
    private static final int SMALL_BINS = 64;
    private static final int SAFE_LINKING_SHIFT = 12;

    /** {@code tcache_perthread_struct} in glibc 2.30 to 2.41, in 2.26 to 2.29, and since 2.42. */
    private static final List<CacheLayout> CACHE_LAYOUTS =
            List.of(new CacheLayout(64, 2, true), new CacheLayout(64, 1, true), new CacheLayout(76, 2, false));

    private final Chunks chunks;
    private final Memory memory;
    private final ChunkTable table;
    private final Damage damage;

    /** A count for each bin, and then a pointer for each. The newest layout counts vacancies, not entries. */
    private record CacheLayout(int bins, int countSize, boolean countsEntries) {}

    CachedChunks(Chunks chunks, ChunkTable table, Damage damage) {
        this.chunks = chunks;
        this.memory = chunks.memory();
        this.table = table;
        this.damage = damage;
    }

    void dropFastBins(MallocArena arena) {
        memory.forEachWordIn(
                arena.fastBins(),
                new Range(Chunks.PAGE, Long.MAX_VALUE),
                (bin, header) -> dropList(header + chunks.headerSize(), chunks.headerSize()));
    }

    /** Drops each cache to which a word of this thread-local storage points, with the chunks in it. */
    void dropCaches(Range threadLocal) {
        memory.forEachWord(threadLocal, (_, cache) -> {
            if (!table.contains(cache)) {
                return;
            }
            for (CacheLayout layout : CACHE_LAYOUTS) {
                if (isCache(cache, layout) && table.drop(cache)) {
                    for (int bin = 0; bin < layout.bins(); bin++) {
                        dropList(entry(cache, layout, bin), 0);
                    }
                }
            }
        });
    }

    private boolean isCache(long cache, CacheLayout layout) {
        long size = (long) layout.bins() * (layout.countSize() + chunks.word());
        long spare = chunks.usableSize(cache) - size;
        if (spare < 0 || spare >= 2L * chunks.alignment() || !memory.has(cache, size)) {
            return false;
        }
        int odd = 0;
        int sound = 0;
        for (int bin = 0; bin < SMALL_BINS; bin++) {
            long first = entry(cache, layout, bin);
            long count = memory.unsigned(cache + (long) bin * layout.countSize(), layout.countSize());
            long binSize = 4L * chunks.word() + (long) bin * chunks.alignment();
            if (first != 0 && table.contains(first) && chunks.size(first - chunks.headerSize()) == binSize) {
                sound++;
                odd += layout.countsEntries() && count == 0 ? SMALL_BINS : 0;
            } else if (first != 0 || (layout.countsEntries() ? count != 0 : count == 0)) {
                odd++;
            }
        }
        // A write after free can spoil a bin or two of a real cache.
        return odd <= Math.min(sound, 2);
    }

    private long entry(long cache, CacheLayout layout, int bin) {
        return memory.word(cache + (long) layout.bins() * layout.countSize() + (long) bin * chunks.word());
    }

    /** Links point {@code toPayload} bytes before a payload. Since glibc 2.32 they are mixed with their own address. */
    private void dropList(long first, int toPayload) {
        for (long payload = first; payload != toPayload; ) {
            if (!table.drop(payload)) {
                damage.report(
                        "free list",
                        payload,
                        table.contains(payload) ? "holds a chunk twice: it was freed twice" : "leads to no chunk");
                return;
            }
            long stored = memory.wordOr(payload, 0);
            long revealed = stored ^ (payload >>> SAFE_LINKING_SHIFT);
            long link = revealed == 0 || table.contains(revealed + toPayload) ? revealed : stored;
            if (link != 0 && !table.contains(link + toPayload)) {
                damage.report("chunk", payload, "was written to after it was freed");
                return;
            }
            payload = link + toPayload;
        }
    }
}
