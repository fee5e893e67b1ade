package dev.gclens.model.heap;

import java.util.Arrays;

/** A binary search, for blocks that start anywhere. */
final class SortedIndex implements AddressIndex {
    private final Blocks blocks;

    SortedIndex(Blocks blocks) {
        this.blocks = blocks;
    }

    @Override
    public long locate(long address) {
        int found = Arrays.binarySearch(blocks.starts, address);
        int block = found >= 0 ? found : -found - 2;
        if (block < 0 || address >= blocks.end(block)) {
            return Location.NONE;
        }
        long offset = address - blocks.starts[block];
        long size = blocks.cellSizes[block];
        return Location.of(blocks.firstGroups[block] * Heap.GROUP_SIZE + (int) (offset / size), offset % size);
    }
}
