package dev.gclens.image.trace.copy;

import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.trace.linux.Proc;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.image.trace.linux.Region;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Where each touched page of a stopped process goes in its core. It holds only while the process stays stopped. */
public final class CorePlan {
    static final int LONGEST_EXTENT = 16 << 20;

    /** Sanitizers reserve terabytes and keep them from dumps. Even listing the touched pages would take seconds. */
    private static final long MOST_SEARCHED = 64L << 30;

    private static final long ALWAYS_FITS = 64L << 20;

    private final ProcessMemory memory;
    private final byte[] front;
    private final List<Extent> extents = new ArrayList<>();
    private long size;
    private long bytesToRead;

    /** A stretch of the process's memory, and its place in the core. */
    record Extent(Range range, long offset, boolean isFile) {}

    /** Memory marked MADV_DONTDUMP is left out if {@code honourDontDump} says so. */
    public CorePlan(StoppedProcess process, boolean honourDontDump) throws IOException {
        memory = process.memory();
        List<Region> regions = Region.measured(process.liveThread());
        if (regions.isEmpty()) {
            throw new IOException("it has ended, or has made itself not dumpable");
        }
        List<Segment> segments = new ArrayList<>();
        for (Region region : regions) {
            if (region.isKeptFromDumps() && (honourDontDump || region.range().length() > MOST_SEARCHED)) {
                segments.add(Segment.omitted(region, region.range()));
            } else {
                segments.addAll(Segment.of(region, memory));
            }
        }
        front = Headers.of(process.architecture(), segments, Notes.of(process, regions));
        size = front.length;
        segments.forEach(this::place);
    }

    private void place(Segment segment) {
        for (Range run : segment.runs()) {
            for (long start = run.start(); start < run.end(); start += LONGEST_EXTENT) {
                Range part = Range.ofLength(start, LONGEST_EXTENT).intersection(run);
                extents.add(new Extent(
                        part,
                        size + start - segment.range().start(),
                        segment.region().isFile()));
            }
            bytesToRead += run.length();
        }
        size += segment.savedLength();
    }

    /** Whether a copy in memory leaves the machine, and the container if there is one, room to spare. */
    public boolean fitsInMemory() {
        if (bytesToRead <= ALWAYS_FITS) {
            return true;
        }
        long available = 1024 * Long.parseLong("0" + Proc.field("/proc/meminfo", "MemAvailable"));
        String limit = Proc.read("/sys/fs/cgroup/memory.max").strip();
        boolean isLimited = !limit.isEmpty() && !limit.equals("max");
        return bytesToRead < available / 2 && (!isLimited || bytesToRead < Long.parseLong(limit) / 4);
    }

    /** Writes the core straight from the process, which needs no memory but keeps it stopped for longer. */
    public void writeTo(Path file) throws IOException {
        try (Arena arena = Arena.ofConfined();
                SparseFile core = new SparseFile(file)) {
            MemorySegment buffer = arena.allocate(LONGEST_EXTENT);
            core.write(0, front());
            for (Extent extent : extents) {
                MemorySegment bytes = buffer.asSlice(0, extent.range().length());
                read(extent, bytes.fill((byte) 0));
                core.write(extent.offset(), bytes);
            }
            core.extendTo(size);
        }
    }

    /** The target must hold zeros. They stay where a mapping reaches past the end of its file. */
    void read(Extent extent, MemorySegment target) throws IOException {
        if (!memory.read(extent.range().start(), target) && !extent.isFile()) {
            throw new IOException(
                    "its memory at " + Addresses.hex(extent.range().start()) + " cannot be read");
        }
    }

    MemorySegment front() {
        return MemorySegment.ofArray(front);
    }

    List<Extent> extents() {
        return extents;
    }

    /** Of the core, holes included. */
    long size() {
        return size;
    }

    long bytesToRead() {
        return bytesToRead;
    }
}
