package dev.gclens.image.malloc;

import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.List;

/** Recognises the large chunks that have a mapping of their own. Nothing lists them, and their mappings merge. */
final class MappedChunks {
    private final Chunks chunks;
    private final ChunkTable table;
    private final List<Range> extent = new ArrayList<>();
    private long bytes;

    MappedChunks(Chunks chunks, ChunkTable table) {
        this.chunks = chunks;
        this.table = table;
    }

    List<Range> extent() {
        return extent;
    }

    long bytes() {
        return bytes;
    }

    /** Gathers the chunk that starts in this page, if one does, and returns where its mapping ends. */
    long addIfAt(long page) {
        long header = chunks.firstFrom(page);
        long field = chunks.sizeField(header);
        long chunkEnd = header + (field & ~Chunks.FLAGS);
        // From glibc 2.43 the size leaves out the last two words.
        long end = Addresses.alignUp(chunkEnd, Chunks.PAGE);
        if ((field & Chunks.FLAGS) != Chunks.MAPPED
                || chunkEnd <= header
                || (end != chunkEnd && end != chunkEnd + chunks.headerSize())
                || !isHeader(header, page, chunkEnd)
                || chunks.memory().mappingAt(end - 1) == null) {
            return page;
        }
        table.add(alignedHeader(header, page, chunkEnd) + chunks.headerSize());
        extent.add(new Range(page, end));
        bytes += end - page;
        return end;
    }

    /** memalign leaves the first header as it is, and writes another before the aligned payload. */
    private long alignedHeader(long first, long page, long end) {
        long least = first + 2L * chunks.headerSize();
        for (long alignment = 2L * chunks.alignment(); alignment < end - page; alignment *= 2) {
            long header = Addresses.alignUp(least + chunks.headerSize(), alignment) - chunks.headerSize();
            if (isHeader(header, page, end)) {
                return header;
            }
        }
        return first;
    }

    /** Bit 0 of the first word may say that the pages are huge. */
    private boolean isHeader(long header, long page, long end) {
        return (chunks.previousSize(header) & ~1L) == header - page
                && chunks.sizeField(header) == ((end - header) | Chunks.MAPPED);
    }
}
