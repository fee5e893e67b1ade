package dev.gclens.image.trace.copy;

import dev.gclens.image.Allocation;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.files.SparseFile;
import dev.gclens.image.trace.linux.LiveMapping;
import dev.gclens.image.trace.linux.ProcessMemory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Where each touched page of a stopped process goes in its core. It holds only while the process stays stopped. */
public final class CorePlan {
    private static final int LONGEST_EXTENT = 16 << 20;

    private final StoppedProcess process;
    private final List<Segment> segments;
    private final byte[] notes;
    private final ProcessMemory memory;
    private final byte[] front;
    private final List<Extent> extents = new ArrayList<>();
    private final List<Range> zeros = new ArrayList<>();
    private long size;
    private long bytesToRead;

    /** A stretch of the process's memory, its offset in the core, and the total length of those before it. */
    record Extent(Range range, long offset, long bytesBefore, boolean isFile) {}

    /** Memory marked MADV_DONTDUMP is left out if {@code honourDontDump} says so. */
    public CorePlan(StoppedProcess process, boolean honourDontDump) throws IOException {
        this(process, LiveMapping.measured(process.liveThread()), honourDontDump);
    }

    private CorePlan(StoppedProcess process, List<LiveMapping> regions, boolean honourDontDump) throws IOException {
        this(process, segments(process, regions, honourDontDump), Notes.of(process, regions));
    }

    private CorePlan(StoppedProcess process, List<Segment> segments, byte[] notes) {
        this.process = process;
        this.segments = segments;
        this.notes = notes;
        memory = process.memory();
        front = CoreHeaders.of(process.architecture(), segments, notes);
        size = front.length;
        segments.forEach(this::place);
    }

    private static List<Segment> segments(StoppedProcess process, List<LiveMapping> regions, boolean honourDontDump)
            throws IOException {
        if (regions.isEmpty()) {
            throw new IOException("it has ended, or has made itself not dumpable");
        }
        List<Segment> segments = new ArrayList<>();
        for (LiveMapping region : regions) {
            if (region.isShadow() || (region.isKeptFromDumps() && honourDontDump)) {
                segments.add(Segment.omitted(region, region.range()));
            } else {
                segments.addAll(Segment.of(region, process.memory()));
            }
        }
        return segments;
    }

    /** Writes the core from a whole copy, but for the memory that the program keeps from dumps. */
    void writeFrom(MemorySegment copy, List<Allocation> allocations, Path file) throws IOException {
        Map<Range, Long> offsets = extents.stream().collect(Collectors.toMap(Extent::range, Extent::offset));
        List<Segment> allowed = segments.stream()
                .map(segment -> segment.region().isKeptFromDumps()
                        ? Segment.omitted(segment.region(), segment.range())
                        : segment)
                .toList();
        byte[] allNotes = new StructureBuilder(Long.BYTES)
                .add(notes)
                .add(Notes.ofAllocations(process, allocations))
                .toBytes();
        new CorePlan(process, allowed, allNotes)
                .write(
                        file,
                        extent -> copy.asSlice(
                                Objects.requireNonNull(offsets.get(extent.range())),
                                extent.range().length()));
    }

    private void place(Segment segment) {
        for (Range run : segment.runs()) {
            for (long start = run.start(); start < run.end(); start += LONGEST_EXTENT) {
                Range part = Range.ofLength(start, LONGEST_EXTENT).intersection(run);
                long offset = size + start - segment.range().start();
                extents.add(
                        new Extent(part, offset, bytesToRead, segment.region().isFile()));
                bytesToRead += part.length();
            }
        }
        size += segment.savedLength();
        zeros.addAll(new RangeSet(segment.runs())
                .gapsIn(Range.ofLength(segment.range().start(), segment.savedLength())));
    }

    /** Writes the core straight from the process, which needs no memory but keeps it stopped for longer. */
    public void writeTo(Path file) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(LONGEST_EXTENT);
            write(
                    file,
                    extent -> read(
                            extent, buffer.asSlice(0, extent.range().length()).fill((byte) 0)));
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    /** Writes the core, given the bytes of each extent. */
    void write(Path file, Function<Extent, MemorySegment> bytes) throws IOException {
        try (SparseFile core = new SparseFile(file)) {
            core.write(0, front());
            for (Extent extent : extents) {
                core.write(extent.offset(), bytes.apply(extent));
            }
            core.extendTo(size);
        }
    }

    /** Reads each extent into its place, which must hold zeros. A large process is read on all processors. */
    void readInto(Function<Extent, MemorySegment> places) throws IOException {
        try {
            (bytesToRead > LONGEST_EXTENT ? extents.parallelStream() : extents.stream())
                    .forEach(extent -> read(extent, places.apply(extent)));
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }

    /** The target keeps its zeros at a guard, and where a mapping reaches past the end of its file. */
    private MemorySegment read(Extent extent, MemorySegment target) {
        try {
            if (!memory.readAroundGuards(extent.range().start(), target) && !extent.isFile()) {
                throw new IOException("its memory at " + extent.range() + " cannot be read");
            }
            return target;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** What has a place in the core, but was never touched. */
    RangeSet zeros() {
        return new RangeSet(zeros);
    }

    MemorySegment front() {
        return MemorySegment.ofArray(front);
    }

    /** Of the core, holes included. */
    long size() {
        return size;
    }

    long bytesToRead() {
        return bytesToRead;
    }
}
