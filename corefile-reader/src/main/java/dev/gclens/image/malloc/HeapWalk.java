package dev.gclens.image.malloc;

import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Walks the arenas' heaps from chunk to chunk. A run of chunks ends with the arena's top chunk or, where malloc had to
 * go on elsewhere, with a fence of headers too small to be chunks.
 */
final class HeapWalk {
    private static final long SMALLEST_HEAP = 1 << 20;
    private static final long LARGEST_HEAP = 1L << 32;

    /** Others who call sbrk for more than this ask for whole pages, as libgc does. */
    private static final long UNALIGNED_GAP = 1 << 16;

    private static final int CONVINCING_CHAIN = 16;

    private final Chunks chunks;
    private final Memory memory;
    private final ChunkTable table;
    private final Damage damage;
    private final List<Range> extent = new ArrayList<>();
    private final Set<Long> walked = new HashSet<>();

    /** Bounds the search for lost runs, which memory full of plausible headers would make quadratic. */
    private long searchSteps = 200_000_000;

    HeapWalk(Chunks chunks, ChunkTable table, Damage damage) {
        this.chunks = chunks;
        this.memory = chunks.memory();
        this.table = table;
        this.damage = damage;
    }

    List<Range> extent() {
        return extent;
    }

    /** Walks the main arena's memory under the program break, passing over what others took with sbrk. */
    void walkBreak(Range whole, long top) {
        long limit = whole.end();
        for (long from = whole.start(); from >= 0 && from <= top; ) {
            long end = walkRun(chunks.firstFrom(from), top, limit);
            extent.add(new Range(from, end));
            from = end >= limit ? -1 : nextRun(end, top, limit);
        }
    }

    /** Walks the run of the main arena that starts at {@code start}, if one does, and returns where it ends. */
    long walkIfRun(long start, long top) {
        long first = chunks.firstFrom(start);
        if (!startsRun(first, top, Long.MAX_VALUE)) {
            return start;
        }
        long end = walkRun(first, top, Long.MAX_VALUE);
        extent.add(new Range(start, end));
        return end;
    }

    /** The other arenas have a chain of aligned heaps. Each starts with its arena, the heap before and its size. */
    void walkHeaps(MallocArena arena) {
        int word = chunks.word();
        long heapHeader = arena.address() & (SMALLEST_HEAP - 1);
        long heap = heapOf(arena);
        while (heap != 0 && walked.add(heap)) {
            Range used = Range.ofLength(heap, memory.wordOr(heap + 2L * word, 0));
            long reserved = memory.wordOr(heap + 3L * word, 0);
            if (memory.wordOr(heap, 0) != arena.address() || reserved < used.length() || reserved > LARGEST_HEAP) {
                damage.report("heap", heap, "has a damaged header, so its chunks are unknown");
                return;
            }
            long start = used.contains(arena.address()) ? arena.range().end() : heap + heapHeader;
            walkRun(chunks.firstFrom(start), arena.top(), used.end());
            extent.add(Range.ofLength(heap, reserved));
            heap = memory.wordOr(heap + word, 0);
        }
    }

    private long heapOf(MallocArena arena) {
        for (long size = LARGEST_HEAP; size >= SMALLEST_HEAP; size /= 2) {
            long heap = Addresses.alignDown(arena.top(), size);
            if (memory.wordOr(heap, 0) == arena.address()
                    && arena.top() - heap < memory.wordOr(heap + 2L * chunks.word(), 0)) {
                return heap;
            }
        }
        damage.report("arena", arena.address(), "does not lead to its heap, so its chunks are unknown");
        return 0;
    }

    /** Gathers the chunks of one run, and returns the run's end. */
    private long walkRun(long first, long top, long limit) {
        long header = first;
        long field = chunks.sizeField(header);
        while (header != top) {
            if (isFence(header, field, limit)) {
                return Math.min(limit, Addresses.alignUp(header + 2L * chunks.headerSize(), chunks.alignment()));
            }
            long next = header + (field & ~Chunks.FLAGS);
            if (!chunks.isPlausible(header, field, header < top ? Math.min(top, limit) : limit)) {
                if (!memory.has(header, chunks.headerSize())) {
                    damage.report("heap", header, "is not in the snapshot, so its chunks are unknown");
                    return limit == Long.MAX_VALUE ? header : limit;
                }
                damage.report("chunk", header + chunks.headerSize(), "has an impossible size: something overwrote it");
                next = chunkAfterDamage(header, top, limit);
                if (next < 0) {
                    return limit == Long.MAX_VALUE ? header : limit;
                }
            } else if ((chunks.sizeField(next) & Chunks.PREVIOUS_IN_USE) != 0 || isOverwritten(header, next)) {
                table.add(header + chunks.headerSize());
            }
            header = next;
            field = chunks.sizeField(header);
        }
        return limit == Long.MAX_VALUE ? top + Math.max(chunks.size(top), 0) : limit;
    }

    /** A free chunk repeats its size at its end. If that is absent, the next header's flag cannot be believed. */
    private boolean isOverwritten(long header, long next) {
        return chunks.previousSize(next) != next - header;
    }

    /** The main arena ends a run with two bare headers, and the others end a heap with a header of size 0. */
    private boolean isFence(long header, long field, long limit) {
        long size = field & ~Chunks.FLAGS;
        if (size == chunks.headerSize() && chunks.sizeField(header + size) == (size | Chunks.PREVIOUS_IN_USE)) {
            return true;
        }
        return limit - header <= 64 && (size == 0 || chunks.size(header + size) == 0);
    }

    private long nextRun(long from, long top, long limit) {
        for (long start = from; start <= top && searchSteps > 0; searchSteps--) {
            if (startsRun(chunks.firstFrom(start), top, limit)) {
                return start;
            }
            start = Addresses.alignUp(start + 1, start - from < UNALIGNED_GAP ? chunks.alignment() : Chunks.PAGE);
        }
        damage.report("heap", from, "goes on at a place that was not found, so later chunks are unknown");
        extent.add(new Range(top, limit));
        return -1;
    }

    private boolean startsRun(long header, long top, long limit) {
        return (chunks.sizeField(header) & Chunks.FLAGS) == Chunks.PREVIOUS_IN_USE
                && chunks.previousSize(header) == 0
                && startsChain(header, top, limit, Long.MAX_VALUE);
    }

    private long chunkAfterDamage(long damaged, long top, long limit) {
        long header = damaged + chunks.alignment();
        for (; header < limit && searchSteps-- > 0 && memory.has(header, 1); header += chunks.alignment()) {
            if (startsChain(header, top, limit, CONVINCING_CHAIN)) {
                return header;
            }
        }
        return -1;
    }

    /** Whether sizes lead from here to the end of a run, or through {@code enough} chunks. */
    private boolean startsChain(long first, long top, long limit, long enough) {
        long header = first;
        for (long steps = 0; header != top && steps < enough; steps++) {
            long field = chunks.sizeField(header);
            if (steps > 0 && isFence(header, field, limit)) {
                return true;
            }
            if (!chunks.isPlausible(header, field, limit) || searchSteps-- <= 0) {
                return false;
            }
            header += field & ~Chunks.FLAGS;
        }
        return true;
    }
}
