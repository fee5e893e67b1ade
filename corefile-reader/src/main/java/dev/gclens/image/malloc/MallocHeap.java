package dev.gclens.image.malloc;

import dev.gclens.image.ProcessImage;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Words;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * The chunks that a program has from malloc and has not freed. Ids count from 0 in address order.
 */
public final class MallocHeap {
    private static final int PAGE_BITS = 12;

    private static final int NEAR = 8;

    private final Allocator allocator;
    private final IntToLongFunction sizes;
    private final long[] starts;
    private final RangeSet extent;
    private final RangeSet bookkeeping;
    private final List<String> damage;

    /** Chunks mostly point to those allocated at about the same time. This is only a hint, so threads may race for it. */
    private int lastFound;

    /** Whose malloc the program uses. With the last two, the heap is empty. */
    public enum Allocator {
        GLIBC,
        MUSL,
        JEMALLOC,
        MIMALLOC,
        /** The program has never called its C library's malloc, or the collector has taken its place. */
        UNUSED,
        /** One whose records are unknown, do not validate or are not in the snapshot: live and freed memory look alike. */
        OTHER
    }

    MallocHeap(
            Allocator allocator,
            long[] starts,
            IntToLongFunction sizes,
            RangeSet extent,
            RangeSet bookkeeping,
            List<String> damage) {
        this.allocator = allocator;
        this.starts = starts;
        this.sizes = sizes;
        this.extent = extent;
        this.bookkeeping = bookkeeping;
        this.damage = damage;
    }

    /** Faster if {@code foreign} has memory that is known not to be malloc's, such as a collector's heap. */
    public static MallocHeap of(ProcessImage image, Symbols symbols, ThreadMemory threads, RangeSet foreign) {
        return new MallocChoice(image, symbols, threads, foreign).read();
    }

    public Allocator allocator() {
        return allocator;
    }

    public int count() {
        return starts.length;
    }

    /** The id of the live chunk whose usable bytes hold {@code address}, or -1. */
    public int chunkAt(long address) {
        if (!extent.contains(address)) {
            return -1;
        }
        int from = Math.max(0, lastFound - NEAR);
        int to = Math.min(starts.length - 1, from + 2 * NEAR);
        int found = to > from && address >= starts[from] && address < starts[to]
                ? Arrays.binarySearch(starts, from, to, address)
                : Arrays.binarySearch(starts, address);
        int id = found >= 0 ? found : -found - 2;
        lastFound = id;
        return id >= 0 && address - starts[id] < size(id) ? id : -1;
    }

    /**
     * glibc takes a whole list of freed chunks out of its bin before it merges them. Meanwhile only their links show that
     * they are free: each is the next one's header, or 0, masked with its own page number.
     */
    public boolean isBeingMerged(int id, Words memory) {
        long link = memory.wordOr(start(id), 0) ^ (start(id) >>> PAGE_BITS);
        long payload = link + 2L * memory.wordSize();
        int next = chunkAt(payload);
        return allocator() == Allocator.GLIBC
                && (link == 0 || (next >= 0 && start(next) == payload && size(next) == size(id)));
    }

    /** The address that malloc returned. */
    public long start(int id) {
        return starts[id];
    }

    /** The usable bytes, which may be a few more than were asked for. */
    public long size(int id) {
        return sizes.applyAsLong(id);
    }

    /** All memory that malloc owns, free or not. */
    public RangeSet extent() {
        return extent;
    }

    /** Its own variables, whose pointers into chunks are no references. Thread caches are in the extent, and are not live. */
    public RangeSet bookkeeping() {
        return bookkeeping;
    }

    /** Sentences on what is wrong with malloc's records. Chunks near the damage may be absent, or wrongly live. */
    public List<String> damage() {
        return damage;
    }
}
