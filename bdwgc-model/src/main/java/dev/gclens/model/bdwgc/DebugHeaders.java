package dev.gclens.model.bdwgc;

import dev.gclens.image.Addresses;
import dev.gclens.image.Mapping;
import dev.gclens.model.CellNames;
import dev.gclens.model.heap.Heap;
import java.util.Optional;

/** The headers that GC_DEBUG puts before objects. Their size depends on build options; a flag word ends each. */
record DebugHeaders(Heap heap) implements CellNames {
    private static final long START_FLAG = 0xFEDC_EDCB_FEDC_EDCBL;
    private static final long END_FLAG = 0xBCDE_CDEF_BCDE_CDEFL;
    private static final int[] HEADER_WORDS = {4, 6, 12, 14};
    private static final int MAX_FILE_NAME = 4096;

    @Override
    public int headerSize(int cell) {
        int word = heap.memory().wordSize();
        long base = heap.address(cell);
        for (int words : HEADER_WORDS) {
            int size = words * word;
            if (size < heap.size(cell)
                    && heap.word(cell, size - word) == ((START_FLAG ^ (base + size)) & -1L >>> (64 - 8 * word))) {
                return size;
            }
        }
        return 0;
    }

    /** A header whose size does not suit its cell is left over from an earlier object. */
    @Override
    public boolean isOverrun(int cell) {
        int word = heap.memory().wordSize();
        int size = headerSize(cell);
        long end = size == 0 ? 0 : size + Addresses.alignUp(heap.word(cell, size - 2L * word), word);
        long spare = heap.size(cell) - end;
        boolean suits = end >= size && spare >= word && spare <= Math.max(6L * word, heap.size(cell) / 2);
        return size > 0
                && suits
                && heap.word(cell, end) != ((END_FLAG ^ (heap.address(cell) + size)) & -1L >>> (64 - 8 * word));
    }

    @Override
    public Optional<Site> site(int cell) {
        int word = heap.memory().wordSize();
        int size = headerSize(cell);
        if (size == 0) {
            return Optional.empty();
        }
        // KEEP_BACK_PTRS puts two words first; otherwise the second word is a line number.
        long second = heap.word(cell, word);
        long offset = size > 4 * word && (second == 0 || second > Integer.MAX_VALUE) ? 2L * word : 0;
        long file = heap.word(cell, offset);
        // The name is a string literal. Anything else would be the program's data, which reports do not show.
        Mapping mapping = heap.memory().mappingAt(file);
        Optional<String> name = mapping == null || mapping.writable()
                ? Optional.empty()
                : heap.memory().text(file, MAX_FILE_NAME);
        return Optional.of(new Site(name.orElse(""), (int) heap.word(cell, offset + word)));
    }
}
