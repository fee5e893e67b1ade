package dev.gclens.image.malloc;

import java.util.Arrays;
import java.util.BitSet;

/** The payload addresses of chunks that look allocated: first gathered, then sorted, then rid of those that are not. */
final class ChunkTable {
    private long[] payloads = new long[256];
    private int count;
    private final BitSet dropped = new BitSet();

    void add(long payload) {
        if (count == payloads.length) {
            payloads = Arrays.copyOf(payloads, count + count / 2);
        }
        payloads[count++] = payload;
    }

    void sort() {
        Arrays.sort(payloads, 0, count);
    }

    boolean contains(long payload) {
        return Arrays.binarySearch(payloads, 0, count, payload) >= 0;
    }

    /** False if there is no such chunk, or it has been dropped already. */
    boolean drop(long payload) {
        int index = Arrays.binarySearch(payloads, 0, count, payload);
        if (index < 0 || dropped.get(index)) {
            return false;
        }
        dropped.set(index);
        return true;
    }

    long[] remaining() {
        long[] remaining = new long[count - dropped.cardinality()];
        for (int from = 0, to = 0; from < count; from++) {
            if (!dropped.get(from)) {
                remaining[to++] = payloads[from];
            }
        }
        return remaining;
    }
}
