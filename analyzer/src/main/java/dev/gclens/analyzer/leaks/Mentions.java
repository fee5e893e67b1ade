package dev.gclens.analyzer.leaks;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Range;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.model.Family;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import java.util.BitSet;
import java.util.Collection;

/**
 * Everything that any word of live memory points to, by the most lenient reading. What it leaves out, nothing in the
 * process can find: that is the test for memory that must be freed by hand.
 */
final class Mentions {
    private final CellSet withUnseenAddresses;
    private final Subject subject;
    private final MallocHeap malloc;
    private final BitSet chunks = new BitSet();
    private final Longs waitingChunks = new Longs();
    private final Longs waitingCells = new Longs();
    private final Collection<Area> areas;
    private final Marker marker;
    private final boolean followsIntoHeap;
    private int servedChunks;
    private int servedCells;

    /**
     * Goes on from the cells that {@code marker} has marked, and marks more if some cells are {@code wanted}.
     *
     * @param known chunks that are known to be in use, and are read only if some other is not mentioned otherwise
     */
    Mentions(Subject subject, CellSet withUnseenAddresses, Marker marker, CellSet wanted, BitSet known) {
        this.withUnseenAddresses = withUnseenAddresses;
        this.subject = subject;
        this.malloc = subject.malloc();
        this.marker = marker;
        this.followsIntoHeap = !wanted.isEmpty();
        // The rest of a stated heap's process holds the collector's own tables, which name every object.
        this.areas = subject.map().areas().stream()
                .filter(area -> subject.declarations()
                        .map(stated ->
                                stated.unmanaged().at(area.range().start()).isPresent())
                        .orElse(true))
                .toList();
        chunks.or(known);
        subject.image().captured().kernelWords().forEach(this::mention);
        readThreads();
        for (Area area : areas) {
            if (area.use() == Area.Use.STATIC_DATA
                    || area.use() == Area.Use.THREAD_LOCAL
                    || area.use() == Area.Use.THREAD_DESCRIPTOR) {
                read(area.range());
            }
        }
        drainChunks();
        if (followsIntoHeap || chunks.cardinality() < malloc.count()) {
            known.stream().forEach(chunk -> read(subject.chunk(chunk)));
            drainChunks();
        }
        // The mappings and the heap are large, and seldom hold the only pointer to a chunk.
        if (followsIntoHeap
                ? !wanted.copy().removeAll(marker.marks()).isEmpty()
                : chunks.cardinality() < malloc.count()) {
            readTheRest();
        }
    }

    boolean includes(int chunk) {
        return chunks.get(chunk);
    }

    CellSet marks() {
        return marker.marks();
    }

    private void readThreads() {
        if (subject.collector().family() instanceof Family.Precise precise) {
            precise.threads().forEach(root -> root.forEachWord(subject.memory(), (_, value) -> mention(value)));
            return;
        }
        for (ThreadState thread : subject.image().threads()) {
            for (Register register : thread.registers()) {
                mentionInFlight(register.value());
            }
            Range own = subject.threads().stack(thread);
            long low = thread.stackPointer() - subject.image().architecture().redZone();
            subject.memory()
                    .forEachWord(
                            own.contains(low) ? new Range(low, own.end()) : own,
                            (slot, value) -> mentionInFlight(value));
        }
    }

    private void readTheRest() {
        for (Area area : areas) {
            boolean isVariables = area.use() == Area.Use.COLLECTOR
                    && subject.image().moduleAt(area.range().start()).isPresent();
            if (area.use() == Area.Use.MAPPING) {
                read(area.range());
            } else if (isVariables || area.use() == Area.Use.DEAD_STACK) {
                subject.memory().forEachWord(area.range(), (slot, value) -> mentionChunk(value));
            }
        }
        // Only a search for cells reads them all, for the addresses that GC_HIDE_POINTER or its NZ form has hidden.
        CellSet worthReading = followsIntoHeap ? subject.heap().allCells() : withUnseenAddresses;
        marker.marks().copy().retainAll(worthReading).forEach(waitingCells::add);
        do {
            while (servedCells < waitingCells.size()) {
                read(subject.heap().range((int) waitingCells.get(servedCells++)));
            }
            drainChunks();
            marker.drain((group, cells) -> CellSet.forEach(group, cells & worthReading.bits(group), waitingCells::add));
        } while (servedCells < waitingCells.size());
    }

    private void drainChunks() {
        while (servedChunks < waitingChunks.size()) {
            read(subject.chunk((int) waitingChunks.get(servedChunks++)));
        }
    }

    private void read(Range range) {
        for (Range part : malloc.bookkeeping().gapsIn(range)) {
            subject.memory().forEachWord(part, (slot, value) -> mention(value));
        }
    }

    /** Inside malloc and free, a thread holds a chunk by the address of its header. */
    private void mentionInFlight(long value) {
        mention(value);
        mentionChunk(value + 2L * subject.wordSize());
    }

    private void mention(long value) {
        long address = value & ((1L << 48) - 1);
        mentionChunk(address);
        if (followsIntoHeap) {
            marker.mark(subject.heap().cellAt(address));
            long bits = -1L >>> (Long.SIZE - 8 * subject.wordSize());
            marker.mark(subject.heap().cellAt(~value & bits));
            marker.mark(subject.heap().cellStartingAt(-value & bits));
        }
    }

    private void mentionChunk(long address) {
        int chunk = malloc.chunkAt(address);
        if (chunk >= 0 && !chunks.get(chunk)) {
            chunks.set(chunk);
            waitingChunks.add(chunk);
        }
    }
}
