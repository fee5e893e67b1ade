package dev.gclens.model.bdwgc;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Words;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The marks that the last collection left in the block headers: bits or bytes, by granule or by object. */
final class StoredMarks {
    private static final int SAMPLE = 64;

    private final Memory memory;
    private final Geometry geometry;
    private final Headers headers;
    private final boolean byGranule;
    private final boolean inBytes;

    StoredMarks(Memory memory, Geometry geometry, Headers headers) {
        this.memory = memory;
        this.geometry = geometry;
        this.headers = headers;
        int sample = Math.min(SAMPLE, headers.count());
        int withMap = 0;
        for (int block = 0; block < sample; block++) {
            // A build that marks by granule has a pointer to a map here; the others have a count.
            long field = memory.wordOr(headers.header(block) + geometry.words(Headers.AFTER_DESCRIPTOR), 0);
            withMap += field > geometry.block() ? 1 : 0;
        }
        byGranule = withMap * 2 >= sample;
        int asBytes = 0;
        int asBits = 0;
        for (int block = 0; block < sample; block++) {
            asBytes += isSet(block, sentinel(block), true) ? 1 : 0;
            asBits += isSet(block, sentinel(block), false) ? 1 : 0;
        }
        if (Math.max(asBytes, asBits) < sample - 2) {
            throw new LayoutException("table of marks");
        }
        inBytes = asBytes == asBits ? !hasShortHeaders(sample) : asBytes > asBits;
    }

    /** Whether the headers have maps from granules to objects, and GC_arrays a table of them. */
    boolean byGranule() {
        return byGranule;
    }

    /** Only builds with parallel marking, and so with threads, use bytes. */
    boolean inBytes() {
        return inBytes;
    }

    Format format() {
        return new Format(geometry, byGranule, inBytes);
    }

    /** How one build stores them. */
    record Format(Geometry geometry, boolean byGranule, boolean inBytes) {
        /** The count of a block's marks precedes them. Parallel markers keep it only roughly. */
        long counter(long header) {
            return marks(header) - geometry.word();
        }

        boolean isMarked(Words memory, long header, long cellSize, long cell) {
            long bit = cell * stride(cellSize) * (inBytes ? Byte.SIZE : 1);
            return (memory.wordOr(marks(header) + (bit >>> 3 & -geometry.word()), 0)
                                    >>> (bit & (geometry.wordBits() - 1))
                            & 1)
                    != 0;
        }

        private int stride(long cellSize) {
            return byGranule && cellSize <= geometry.maxSmall() ? (int) cellSize / geometry.granule() : 1;
        }

        private long marks(long header) {
            return header + geometry.words(Headers.AFTER_DESCRIPTOR + (byGranule ? 2 : 1));
        }
    }

    /** The marks of up to 64 of a block's cells from the {@code first} on, as bits. */
    long read(int block, int first) {
        int cells = Math.min(64, headers.cells(block) - first);
        int stride = stride(block);
        long start = marks(block);
        Mapping mapping = memory.mappingAt(start);
        if (mapping == null || !mapping.hasBytes() || start + byteOf((first + cells - 1) * stride) >= mapping.end()) {
            return readSlowly(block, first, cells);
        }
        MemorySegment bytes = mapping.bytes();
        long offset = start - mapping.start();
        long bits = 0;
        for (int cell = 0, index = first * stride; cell < cells; cell++, index += stride) {
            long value = bytes.get(ValueLayout.JAVA_BYTE, offset + byteOf(index));
            bits |= (value >>> (inBytes ? 0 : index & 7) & 1) << cell;
        }
        return bits;
    }

    private long readSlowly(int block, int first, int cells) {
        long bits = 0;
        for (int cell = 0; cell < cells; cell++) {
            bits |= isSet(block, (first + cell) * stride(block), inBytes) ? 1L << cell : 0;
        }
        return bits;
    }

    private int byteOf(int index) {
        return inBytes ? index : index >>> 3;
    }

    private int stride(int block) {
        return format().stride(headers.cellSize(block));
    }

    /** The mark just past a block's last cell is always set. */
    private int sentinel(int block) {
        return byGranule && headers.isLarge(block)
                ? geometry.block() / geometry.granule()
                : headers.cells(block) * stride(block);
    }

    private long marks(int block) {
        return format().marks(headers.header(block));
    }

    private boolean isSet(int block, int index, boolean asBytes) {
        long address = marks(block) + (asBytes ? index : index >>> 3);
        long value = memory.has(address, 1) ? memory.unsigned(address, 1) : 0;
        return asBytes ? value == 1 : (value >>> (index & 7) & 1) != 0;
    }

    private boolean hasShortHeaders(int sample) {
        for (int block = 1; block < sample; block++) {
            if (Math.abs(headers.header(block) - headers.header(block - 1)) < geometry.block() / geometry.granule()) {
                return true;
            }
        }
        return false;
    }
}
