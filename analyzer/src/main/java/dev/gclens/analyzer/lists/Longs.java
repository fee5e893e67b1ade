package dev.gclens.analyzer.lists;

import java.util.Arrays;
import java.util.Objects;

/** A growing list of {@code long}s, without an object for each. */
public final class Longs {
    private long[] values = new long[4];
    private int size;

    public void add(long value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, size * 2);
        }
        values[size++] = value;
    }

    public long get(int index) {
        return values[Objects.checkIndex(index, size)];
    }

    public long removeLast() {
        return values[--size];
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public long[] sorted() {
        long[] copy = Arrays.copyOf(values, size);
        Arrays.sort(copy);
        return copy;
    }
}
