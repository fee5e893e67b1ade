package dev.gclens.image;

import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of address space with one protection and one kind of content. A mapping of the process that was saved only
 * in part appears as two.
 *
 * @param bytes the whole range if the content is {@code SAVED} or {@code FROM_FILE}, otherwise empty
 * @param path the mapped file as the process named it, or null for anonymous memory; untrusted text
 * @param residentBytes known only where the snapshot records it
 */
public record Mapping(
        Range range,
        boolean writable,
        boolean executable,
        Content content,
        MemorySegment bytes,
        @Nullable String path,
        long fileOffset,
        OptionalLong residentBytes) {

    /** Where a mapping's bytes come from. */
    public enum Content {
        /** The snapshot holds them. */
        SAVED,
        /** Left out of the snapshot, and read from a file that matches what was mapped. */
        FROM_FILE,
        /** Anonymous memory without bytes in the snapshot: never written, or marked MADV_DONTDUMP. Reads as zeros. */
        UNTOUCHED,
        /** The process had bytes here and the snapshot does not. */
        MISSING
    }

    /** Writable anonymous memory. */
    public static Mapping anonymous(long start, MemorySegment bytes) {
        Range range = Range.ofLength(start, bytes.byteSize());
        return new Mapping(range, true, false, Content.SAVED, bytes, null, 0, OptionalLong.empty());
    }

    public long start() {
        return range.start();
    }

    public long end() {
        return range.end();
    }

    public boolean hasBytes() {
        return content == Content.SAVED || content == Content.FROM_FILE;
    }
}
