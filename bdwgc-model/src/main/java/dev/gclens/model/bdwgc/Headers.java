package dev.gclens.model.bdwgc;

import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** The headers of the blocks in use, in address order and in flat tables, and the free runs between them. */
final class Headers {
    static final int IGNORE_OFF_PAGE = 1;
    static final int HAS_DISCLAIM = 8;
    static final int MARK_UNCONDITIONALLY = 0x10;
    private static final int WAS_UNMAPPED = 2;
    static final int FREE = 4;
    private static final int MAX_KINDS = 32;

    // Fields of a header, in words. The tag word holds the kind, the flags and the sweep stamp.
    private static final int BLOCK_FIELD = 2;
    static final int TAG_FIELD = 3;
    static final int SIZE_FIELD = 4;
    static final int DESCRIPTOR_FIELD = 5;
    static final int AFTER_DESCRIPTOR = 6;

    private final Memory memory;
    private final Geometry geometry;
    private final long[] starts;
    private final long[] headers;
    private final long[] sizes;
    private final int[] tags;
    private final List<Range> free = new ArrayList<>();
    private final List<Range> unmapped = new ArrayList<>();
    private final List<Long> freeHeaders = new ArrayList<>();
    private int count;
    private int damaged;

    Headers(Memory memory, Geometry geometry, TopIndex top) {
        this.memory = memory;
        this.geometry = geometry;
        int capacity = top.bottoms().size() * geometry.bottomSlots();
        starts = new long[capacity];
        headers = new long[capacity];
        sizes = new long[capacity];
        tags = new int[capacity];
        for (Map.Entry<Long, Long> bottom : top.bottoms().entrySet()) {
            long slots = bottom.getValue();
            long first = bottom.getKey() << geometry.keyShift();
            // Smaller entries only count the way back to a large object's first block.
            memory.forEachWordIn(
                    Range.ofLength(slots, geometry.words(geometry.bottomSlots())),
                    new Range(geometry.block(), 0),
                    (slot, header) -> read(first + (slot - slots) / geometry.word() * geometry.block(), header));
        }
        if (damaged > Math.max(2, count)) {
            throw new LayoutException("table of block headers");
        }
    }

    private void read(long start, long header) {
        if (count > 0 && start < starts[count - 1] + sizes[count - 1]) {
            count--;
            damaged++;
        }
        long size = field(header, SIZE_FIELD);
        int tag = (int) field(header, TAG_FIELD);
        if (size <= 0 || size >= 1L << 47) {
            damaged++;
        } else if ((tag >>> 8 & FREE) != 0) {
            ((tag >>> 8 & WAS_UNMAPPED) != 0 ? unmapped : free).add(Range.ofLength(start, size));
            freeHeaders.add(header);
        } else if (field(header, BLOCK_FIELD) != start || (tag & 0xFF) >= MAX_KINDS || !fits(start, size)) {
            damaged++;
        } else {
            starts[count] = start;
            headers[count] = header;
            sizes[count] = size;
            tags[count++] = tag;
        }
    }

    private boolean fits(long start, long size) {
        return size <= geometry.maxSmall() ? size % geometry.granule() == 0 : isMappedAtEnd(start, size);
    }

    /** A snapshot may lack a large object's memory altogether, but one that has its start also has its end. */
    private boolean isMappedAtEnd(long start, long size) {
        return memory.mappingAt(start + size - 1) != null || (memory.mappingAt(start) == null && size < 1L << 36);
    }

    private long field(long header, int position) {
        return memory.wordOr(header + geometry.words(position), 0);
    }

    int count() {
        return count;
    }

    /** Headers that describe no sound block. One or two are normal if a thread was splitting a free run. */
    int damaged() {
        return damaged;
    }

    /** The free runs that are still mapped. */
    List<Range> free() {
        return free;
    }

    List<Range> unmapped() {
        return unmapped;
    }

    List<Long> freeHeaders() {
        return freeHeaders;
    }

    /** The block that starts in the same page as an address, or a negative number. */
    int blockAt(long address) {
        return Arrays.binarySearch(starts, 0, count, Addresses.alignDown(address, geometry.block()));
    }

    long start(int block) {
        return starts[block];
    }

    long header(int block) {
        return headers[block];
    }

    long cellSize(int block) {
        return sizes[block];
    }

    int cells(int block) {
        return isLarge(block) ? 1 : geometry.block() / (int) sizes[block];
    }

    boolean isLarge(int block) {
        return sizes[block] > geometry.maxSmall();
    }

    long descriptor(int block) {
        return field(headers[block], DESCRIPTOR_FIELD);
    }

    int kind(int block) {
        return tags[block] & 0xFF;
    }

    boolean has(int block, int flag) {
        return (tags[block] >>> 8 & flag) != 0;
    }

    /** The low 16 bits of the collection count when the block was last swept or made. */
    int stamp(int block) {
        return tags[block] >>> 16;
    }
}
