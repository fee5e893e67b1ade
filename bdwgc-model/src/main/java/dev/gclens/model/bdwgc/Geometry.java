package dev.gclens.model.bdwgc;

import dev.gclens.model.heap.Heap;
import java.util.List;

/**
 * The sizes that bdwgc derives from the machine's word and from SMALL_CONFIG.
 *
 * @param block in bytes
 */
record Geometry(int word, int block, boolean isSmallConfig) {
    /** The commonest first. SMALL_CONFIG makes blocks smaller, except on x86-64. */
    static List<Geometry> possible(int word) {
        return List.of(
                new Geometry(word, Heap.USUAL_BLOCK, false),
                new Geometry(word, Heap.USUAL_BLOCK, true),
                new Geometry(word, 1024, true));
    }

    int maxSmall() {
        return block / 2;
    }

    /** The blocks that one bottom index describes. */
    int bottomSlots() {
        return isSmallConfig ? 2048 : 1024;
    }

    /** A bottom index's key is an address without this many low bits. */
    int keyShift() {
        return Integer.numberOfTrailingZeros(block * bottomSlots());
    }

    /** Two links, the key and a hash link follow the slots. */
    int bottomWords() {
        return bottomSlots() + 4;
    }

    int granule() {
        return 2 * word;
    }

    int wordBits() {
        return 8 * word;
    }

    int topSlots() {
        return word == 8 ? 2048 : 1 << (Integer.SIZE - keyShift());
    }

    /** One list for each small size in granules, and one for size 0. */
    int sizeClasses() {
        return maxSmall() / granule() + 1;
    }

    int threadLocalClasses() {
        return word == 8 ? 25 : 33;
    }

    long words(long count) {
        return count * word;
    }

    /** What GC_HIDE_POINTER made of an address, undone. */
    long reveal(long hidden) {
        return word == 8 ? ~hidden : ~hidden & 0xFFFF_FFFFL;
    }

    long signed(long value) {
        return word == 8 ? value : (int) value;
    }
}
