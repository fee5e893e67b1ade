package dev.gclens.image.malloc;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.thread.ThreadMemory;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The chunks that a program has from glibc's malloc and has not freed. Ids count from 0 in address order. The table
 * takes 8 bytes a chunk; sizes are read from the snapshot.
 */
public final class MallocHeap {
    private static final List<String> REPLACEMENTS =
            List.of("libjemalloc", "libtcmalloc", "libmimalloc", "libasan", "libtsan", "libclang_rt.", "libsnmalloc");

    private static final int NEAR = 8;

    private final Allocator allocator;
    private final Chunks chunks;
    private final long[] starts;
    private final RangeSet extent;
    private final RangeSet bookkeeping;
    private final List<String> damage;

    /** Chunks mostly point to those allocated at about the same time. This is only a hint, so threads may race for it. */
    private int lastFound;

    /** Whose malloc the program uses. Unless it is {@code GLIBC}, the heap is empty. */
    public enum Allocator {
        GLIBC,
        /** The program has glibc and has never called its malloc. */
        UNUSED,
        /** Another C library, a replacement, or a snapshot without glibc's data: live and freed memory look alike. */
        OTHER
    }

    MallocHeap(
            Allocator allocator,
            Chunks chunks,
            long[] starts,
            RangeSet extent,
            RangeSet bookkeeping,
            List<String> damage) {
        this.allocator = allocator;
        this.chunks = chunks;
        this.starts = starts;
        this.extent = extent;
        this.bookkeeping = bookkeeping;
        this.damage = damage;
    }

    /** Faster if {@code foreign} has memory that is known not to be malloc's, such as a collector's heap. */
    public static MallocHeap of(ProcessImage image, ThreadMemory threads, RangeSet foreign) {
        boolean hasGlibc = threads.isGlibc();
        boolean isReplaced = false;
        Optional<MallocArena> main = Optional.empty();
        for (LoadedModule module : image.modules().reversed()) {
            String name = module.name();
            boolean isGlibc = name.equals("libc.so.6") || name.startsWith("libc-2.");
            hasGlibc |= isGlibc;
            for (String replacement : REPLACEMENTS) {
                isReplaced |= name.startsWith(replacement);
            }
            // The executable comes last, and matters only if it is static.
            for (Range data : module.data()) {
                if (main.isEmpty() && (isGlibc || module.isExecutable())) {
                    main = MallocArena.findMain(image.memory(), data);
                }
            }
        }
        if (main.isPresent()) {
            return new MallocSearch(image, threads, main.get()).run(foreign);
        }
        boolean sawAllData = true;
        for (Mapping mapping : image.memory().mappings()) {
            sawAllData &= !mapping.writable() || mapping.content() != Mapping.Content.MISSING;
        }
        Allocator allocator = hasGlibc && sawAllData && !isReplaced ? Allocator.UNUSED : Allocator.OTHER;
        Chunks none = new Chunks(image.memory(), image.memory().wordSize(), 16);
        return new MallocHeap(allocator, none, new long[0], RangeSet.EMPTY, RangeSet.EMPTY, List.of());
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

    /** The address that malloc returned. */
    public long start(int id) {
        return starts[id];
    }

    /** The usable bytes, which may be a few more than were asked for. */
    public long size(int id) {
        return chunks.usableSize(starts[id]);
    }

    /** All memory that malloc owns, free or not. */
    public RangeSet extent() {
        return extent;
    }

    /** The arenas, whose pointers into chunks are no references. Thread caches are in the extent, and are not live. */
    public RangeSet bookkeeping() {
        return bookkeeping;
    }

    /** Sentences on what is wrong with malloc's records. Chunks near the damage may be absent, or wrongly live. */
    public List<String> damage() {
        return damage;
    }
}
