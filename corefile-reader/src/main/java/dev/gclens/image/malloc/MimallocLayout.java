package dev.gclens.image.malloc;

import dev.gclens.image.Memory;

/** Where the releases of mimalloc keep the fields of a page's record, in bytes. The three counts have 16 bits. */
enum MimallocLayout {
    V2_0(10, 24, 28, Integer.BYTES, 16, 32, 40) {
        @Override
        long start(Memory memory, long record, long size) {
            return slice(memory, record) + (size <= 1024 ? 384 : 0);
        }
    },
    V2_1(10, 24, 28, Integer.BYTES, 16, 32, 40) {
        @Override
        long start(Memory memory, long record, long size) {
            return slice(memory, record) + (size <= 64 ? 3 * size : size <= 512 ? size : 0);
        }
    },
    V2_1_4(10, 32, 40, Long.BYTES, 16, 24, 56),
    V3_0(18, 16, 40, Long.BYTES, 8, 24, 32),
    V3_4(18, 16, 40, Long.BYTES, 8, 24, 32) {
        @Override
        long start(Memory memory, long record, long size) {
            return record + memory.unsigned(record + START, Integer.BYTES) * Long.BYTES;
        }
    },
    V3_6(56, 40, 32, Long.BYTES, 16, 24, 64) {
        @Override
        long start(Memory memory, long record, long size) {
            return record + memory.word(record + START);
        }
    };

    static final int RECORD_BYTES = 80;
    static final long SLICE = 64 << 10;

    private static final int START = 48;
    private static final long SEGMENT = 32 << 20;
    private static final int SEGMENT_HEAD = 512;

    /** How many slots have been handed out or listed. How many the page has room for follows. */
    final int capacity;

    final int used;
    final int size;
    final int sizeWidth;

    // The lists of the slots that are free, that the owner has freed, and that other threads have.
    final int free;
    final int localFree;
    final int threadFree;

    MimallocLayout(int capacity, int used, int size, int sizeWidth, int free, int localFree, int threadFree) {
        this.capacity = capacity;
        this.used = used;
        this.size = size;
        this.sizeWidth = sizeWidth;
        this.free = free;
        this.localFree = localFree;
        this.threadFree = threadFree;
    }

    /** The address of the page's first slot. */
    long start(Memory memory, long record, long size) {
        return memory.word(record + START);
    }

    /** A segment has a record for each slice. The first is that of the records themselves. */
    private static long slice(Memory memory, long record) {
        long segment = record & -SEGMENT;
        for (long first = segment; first < Math.min(record, segment + SEGMENT_HEAD); first += Long.BYTES) {
            if ((record - first) % RECORD_BYTES == 0
                    && memory.wordOr(first, 0) == 1
                    && memory.wordOr(first + V2_0.used, 0) >>> 32 == SLICE) {
                return segment + (record - first) / RECORD_BYTES * SLICE;
            }
        }
        return 0;
    }
}
