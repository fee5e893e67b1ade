package dev.gclens.image;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The executable or a shared library, as loaded. All addresses are the process's.
 *
 * @param path as the process named it; untrusted text
 * @param bias what the loader added to the addresses in the file
 * @param segments its PT_LOAD segments, to the byte, with their zero-filled part
 * @param relro its PT_GNU_RELRO part, or an empty range
 * @param dynamic its PT_DYNAMIC part, or an empty range
 * @param buildId in lower-case hex, or empty if it has none
 * @param file a file on this machine that matches what was mapped, or null
 */
public record LoadedModule(
        String path,
        boolean isExecutable,
        long bias,
        List<Segment> segments,
        Range relro,
        Range dynamic,
        String buildId,
        @Nullable Path file) {

    /** One PT_LOAD segment. */
    public record Segment(Range range, boolean writable, boolean executable) {}

    /** The last part of the path. */
    public String name() {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    /** The writable segments, with the part that the loader makes read-only. */
    public List<Range> data() {
        List<Range> data = new ArrayList<>();
        for (Segment segment : segments) {
            if (segment.writable()) {
                data.add(segment.range());
            }
        }
        return data;
    }

    public boolean contains(long address) {
        for (Segment segment : segments) {
            if (segment.range().contains(address)) {
                return true;
            }
        }
        return false;
    }
}
