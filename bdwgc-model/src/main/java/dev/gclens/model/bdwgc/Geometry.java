package dev.gclens.model.bdwgc;

/** The sizes that bdwgc derives from the machine's word. */
record Geometry(int word) {
    static final int BLOCK = 4096;
    static final int MAX_SMALL = BLOCK / 2;

    /** The blocks that one bottom index describes. */
    static final int BOTTOM_SLOTS = 1024;

    int granule() {
        return 2 * word;
    }

    int wordBits() {
        return 8 * word;
    }

    int topSlots() {
        return word == 8 ? 2048 : 1024;
    }

    /** One list for each small size in granules, and one for size 0. */
    int sizeClasses() {
        return MAX_SMALL / granule() + 1;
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
