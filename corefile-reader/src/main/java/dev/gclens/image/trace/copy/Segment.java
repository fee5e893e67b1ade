package dev.gclens.image.trace.copy;

import dev.gclens.image.Range;
import dev.gclens.image.trace.linux.LiveMapping;
import dev.gclens.image.trace.linux.ProcessMemory;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * One PT_LOAD segment of a core: a mapping, or a part of a vast one.
 *
 * @param savedLength how much of it, from its start, has a place in the core
 * @param runs the parts of that which must be read; the rest is zeros
 */
record Segment(LiveMapping region, Range range, long savedLength, List<Range> runs) {
    /** From this size on, zeros are left out of the core rather than left as a hole that every reader must scan. */
    private static final long VAST = 256L << 20;

    /** What to save of a mapping. Unchanged parts of files are left out, as the kernel leaves them out. */
    static List<Segment> of(LiveMapping region, ProcessMemory memory) throws IOException {
        Range range = region.range();
        boolean isVast = range.length() >= VAST;
        if (region.isDevice()) {
            return List.of(omitted(region, range));
        }
        if (region.name().equals("[vdso]")) {
            return List.of(saved(region, range.length()));
        }
        if (!region.isFile() || (isVast && region.isDeletedFile())) {
            return touchedParts(region, memory);
        }
        boolean mayDiffer = region.isReadable() && (region.isWritable() || region.isDeletedFile());
        if (region.writtenBytes() > 0 || (mayDiffer && !isVast)) {
            return List.of(saved(region, range.length()));
        }
        // A module's first page has its headers and build id, by which its file is recognised.
        return List.of(
                region.offset() == 0 && region.isReadable()
                        ? saved(region, ProcessMemory.PAGE)
                        : omitted(region, range));
    }

    static Segment omitted(LiveMapping region, Range range) {
        return new Segment(region, range, 0, List.of());
    }

    private static Segment saved(LiveMapping region, long length) {
        return new Segment(
                region,
                region.range(),
                length,
                List.of(Range.ofLength(region.range().start(), length)));
    }

    private static List<Segment> touchedParts(LiveMapping region, ProcessMemory memory) throws IOException {
        Range range = region.range();
        if (region.residentBytes() == range.length()) {
            return List.of(saved(region, range.length()));
        }
        boolean isUntouched = region.residentBytes() == 0 && region.writtenBytes() == 0;
        if (isUntouched && !region.isWritable()) {
            return List.of(omitted(region, range));
        }
        List<Segment> segments = new ArrayList<>();
        List<Range> runs = new ArrayList<>();
        long start = range.start();
        long gapStart = start;
        List<Range> touched = new ArrayList<>(isUntouched ? List.of() : memory.touched(range));
        touched.add(new Range(range.end(), range.end()));
        for (Range run : touched) {
            if (run.start() - gapStart >= VAST) {
                segments.add(new Segment(region, new Range(start, run.start()), gapStart - start, runs));
                start = run.start();
                runs = new ArrayList<>();
            }
            runs.add(run);
            gapStart = run.end();
        }
        if (start < range.end()) {
            segments.add(new Segment(region, new Range(start, range.end()), range.end() - start, runs));
        }
        return segments;
    }
}
