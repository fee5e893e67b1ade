package dev.gclens.analyzer.lists;

import java.util.Arrays;
import java.util.function.IntConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** A stack of {@code int}s that grows by pages, so that it never holds two copies of itself. */
public final class Ints {
    private static final int PAGE_BITS = 14;
    private static final int PAGE = 1 << PAGE_BITS;

    private int[][] pages = new int[1][];
    private int size;

    public void add(int value) {
        int page = size >>> PAGE_BITS;
        if (page == pages.length) {
            pages = Arrays.copyOf(pages, 2 * page);
        }
        if (pages[page] == null) {
            pages[page] = new int[PAGE];
        }
        pages[page][size & (PAGE - 1)] = value;
        size = Math.incrementExact(size);
    }

    public int get(int index) {
        return pages[index >>> PAGE_BITS][index & (PAGE - 1)];
    }

    public void set(int index, int value) {
        pages[index >>> PAGE_BITS][index & (PAGE - 1)] = value;
    }

    /** Keeps only the first page. */
    public void clear() {
        pages = Arrays.copyOf(pages, 1);
        size = 0;
    }

    public int removeLast() {
        return get(--size);
    }

    public int size() {
        return size;
    }

    public void forEach(IntConsumer action) {
        for (int i = 0; i < size; i++) {
            action.accept(get(i));
        }
    }

    /** On all cores. */
    public void replaceAll(IntUnaryOperator operator) {
        IntStream.range(0, Math.ceilDiv(size, PAGE)).parallel().forEach(page -> {
            int[] values = pages[page];
            for (int i = Math.min(PAGE, size - page * PAGE) - 1; i >= 0; i--) {
                values[i] = operator.applyAsInt(values[i]);
            }
        });
    }
}
