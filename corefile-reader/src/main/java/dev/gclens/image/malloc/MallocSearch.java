package dev.gclens.image.malloc;

import dev.gclens.image.Addresses;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import dev.gclens.image.thread.ThreadMemory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Goes from the main arena to every chunk. */
final class MallocSearch {
    private final ProcessImage image;
    private final ThreadMemory threads;
    private final MallocArena main;
    private final Chunks chunks;
    private final ChunkTable table = new ChunkTable();
    private final Damage damage = new Damage();
    private final HeapWalk walk;
    private final MappedChunks mapped;

    MallocSearch(ProcessImage image, ThreadMemory threads, MallocArena main) {
        this.image = image;
        this.threads = threads;
        this.main = main;
        this.chunks = new Chunks(image.memory(), image.memory().wordSize(), main.alignment());
        this.walk = new HeapWalk(chunks, table, damage);
        this.mapped = new MappedChunks(chunks, table);
    }

    MallocHeap run(RangeSet foreign) {
        List<MallocArena> arenas = main.ring();
        Optional<MallocParameters> parameters = MallocParameters.near(main, chunks);
        if (!main.isContiguous()) {
            parameters.ifPresent(known -> walk.walkIfRun(known.firstBreak(), main.top()));
        } else if (main.systemBytes() != 0) {
            walkBreak(parameters);
        }
        List<Range> bookkeeping = new ArrayList<>(List.of(main.range()));
        for (MallocArena arena : arenas.subList(1, arenas.size())) {
            walk.walkHeaps(arena);
            bookkeeping.add(arena.range());
        }
        searchPages(foreign, parameters.map(MallocParameters::mappedBytes).orElse(Long.MAX_VALUE));

        parameters
                .filter(known -> mapped.bytes() < known.mappedBytes())
                .ifPresent(_ -> damage.report(
                        "arena", main.address(), "counts more chunks with a mapping of their own than were found"));
        table.sort();
        CachedChunks cached = new CachedChunks(chunks, table, damage);
        arenas.forEach(cached::dropFastBins);
        for (ThreadState thread : image.threads()) {
            threads.threadLocal(thread).forEach(cached::dropCaches);
            if (thread.threadPointer() != 0 && !image.memory().has(thread.threadPointer() - 1, 2)) {
                damage.report(
                        "cache of the thread",
                        thread.threadPointer(),
                        "is not in the snapshot, so freed chunks may look live");
            }
        }
        threads.leftovers().forEach(table::drop);

        List<Range> extent = new ArrayList<>(walk.extent());
        extent.addAll(mapped.extent());
        long[] starts = table.remaining();
        return new MallocHeap(
                MallocHeap.Allocator.GLIBC,
                starts,
                id -> chunks.usableSize(starts[id]),
                new RangeSet(extent),
                new RangeSet(bookkeeping),
                damage.sentences());
    }

    private void walkBreak(Optional<MallocParameters> parameters) {
        long top = main.top();
        long end = top + chunks.size(top);
        long start = parameters.map(MallocParameters::firstBreak).orElse(end - main.systemBytes());
        // A thread may have stopped at the page fault of writing a new top chunk's size.
        if (parameters.isPresent() && end != start + main.systemBytes() && chunks.sizeField(top) != 0) {
            damage.report("top chunk", top, "is not in the snapshot, or has an impossible size");
        }
        walk.walkBreak(new Range(start, start + main.systemBytes()), top);
    }

    /** Looks at the start of each page that has no known owner, until the mapped chunks add up to malloc's total. */
    private void searchPages(RangeSet foreign, long mappedBytes) {
        boolean scattered = !main.isContiguous();
        if (mappedBytes == 0 && !scattered) {
            return;
        }
        RangeSet owned = ownedMemory(foreign);
        long page = 0;
        for (Mapping mapping : image.memory().mappings()) {
            if (!mapping.writable() || !mapping.hasBytes() || mapping.path() != null) {
                continue;
            }
            List<Range> searched = new ArrayList<>();
            image.memory().worthScanning(mapping.range()).forEach(part -> searched.addAll(owned.gapsIn(part)));
            for (Range unowned : searched) {
                page = Math.max(page, Addresses.alignUp(unowned.start(), Chunks.PAGE));
                while (page < unowned.end() && (scattered || mapped.bytes() != mappedBytes)) {
                    long end = mapped.addIfAt(page);
                    if (end == page && scattered) {
                        end = walk.walkIfRun(page, main.top());
                    }
                    page = Addresses.alignUp(Math.max(end, page + 1), Chunks.PAGE);
                }
            }
        }
    }

    private RangeSet ownedMemory(RangeSet foreign) {
        List<Range> owned = new ArrayList<>(foreign.ranges());
        owned.addAll(walk.extent());
        owned.addAll(threads.deadStacks().ranges());
        // A stack that came from malloc starts after the chunk's header, which therefore is still seen.
        if (threads.isGlibc()) {
            for (ThreadState thread : image.threads()) {
                if (!threads.descriptor(thread).isEmpty()
                        && threads.stack(thread).contains(threads.descriptor(thread))) {
                    owned.add(threads.stack(thread));
                }
            }
        }
        for (LoadedModule module : image.modules()) {
            module.segments().forEach(segment -> owned.add(segment.range()));
        }
        return new RangeSet(owned);
    }
}
