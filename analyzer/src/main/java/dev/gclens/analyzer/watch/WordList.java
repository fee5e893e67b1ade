package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.image.Words;
import java.util.Arrays;

/** Words of a process, each with the value that it had. There may be millions, so they are not objects. */
final class WordList {
    private static final long MIXER = 0x9E37_79B9_7F4A_7C15L;

    private final Longs words = new Longs();
    private long[] sorted = {};

    void add(long address, long value) {
        words.add(address);
        words.add(value);
    }

    int size() {
        return words.size() / 2;
    }

    long address(int index) {
        return words.get(2 * index);
    }

    long value(int index) {
        return words.get(2 * index + 1);
    }

    /** Those that the other list lacks. */
    WordList without(WordList other) {
        WordList rest = new WordList();
        for (int index = 0; index < size(); index++) {
            if (!other.contains(address(index), value(index))) {
                rest.add(address(index), value(index));
            }
        }
        return rest;
    }

    /** These, and those of an earlier list that memory still has. */
    WordList after(WordList earlier, Words memory) {
        WordList all = without(new WordList());
        WordList others = earlier.without(this);
        for (int index = 0; index < others.size(); index++) {
            if (memory.wordOr(others.address(index), 0) == others.value(index)) {
                all.add(others.address(index), others.value(index));
            }
        }
        return all;
    }

    boolean contains(long address, long value) {
        if (sorted.length != size()) {
            sorted = new long[size()];
            Arrays.setAll(sorted, index -> address(index) * MIXER + value(index));
            Arrays.sort(sorted);
        }
        return Arrays.binarySearch(sorted, address * MIXER + value) >= 0;
    }
}
