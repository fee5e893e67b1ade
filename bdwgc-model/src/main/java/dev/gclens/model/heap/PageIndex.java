package dev.gclens.model.heap;

import dev.gclens.image.Addresses;
import org.jspecify.annotations.Nullable;

/**
 * A two-level table over pages, for blocks that start on one. A page of small cells has all that a lookup needs in its
 * one entry, so that a reference costs one cache miss here.
 *
 * <p>An entry is 0 for no block, the complement of the block's number for a single large cell, and otherwise the block's
 * first group (from bit 33), its cell size (from bit 21) and that size's reciprocal.
 */
final class PageIndex implements AddressIndex {
    private static final int LEAF_BITS = 28;

    private static final int MAX_LEAVES = 2048;

    /** The least precision at which multiplying equals dividing, for offsets below 4096 and sizes up to 2048. */
    private static final int RECIPROCAL_BITS = 23;

    private final Blocks blocks;
    private final int pageBytes;
    private final int pageBits;
    private final long origin;
    private final long[] @Nullable [] leaves;

    PageIndex(Blocks blocks) {
        this.blocks = blocks;
        pageBytes = blocks.blockSize;
        pageBits = Integer.numberOfTrailingZeros(pageBytes);
        origin = Addresses.alignDown(blocks.starts[0], 1L << LEAF_BITS);
        leaves = new long[(int) ((blocks.end() - origin) >>> LEAF_BITS) + 1][];
        for (int block = 0; block < blocks.count; block++) {
            long size = blocks.cellSizes[block];
            long entry = blocks.cellCounts[block] == 1
                    ? ~block
                    : (long) blocks.firstGroups[block] << 33 | size << 21 | Math.ceilDiv(1L << RECIPROCAL_BITS, size);
            for (long page = blocks.starts[block]; page < blocks.end(block); page += pageBytes) {
                put(page, entry);
            }
        }
    }

    /** Whether each block is a page full of small cells or one large cell, and the table stays small. */
    static boolean suits(Blocks blocks) {
        long leaves = 0;
        for (int block = 0; block < blocks.count; block++) {
            long size = blocks.cellSizes[block];
            boolean shaped = size > blocks.blockSize / 2
                    ? blocks.cellCounts[block] == 1
                    : size >= 8 && blocks.cellCounts[block] == blocks.blockSize / size;
            if (!shaped || blocks.starts[block] % blocks.blockSize != 0) {
                return false;
            }
            long previous = block == 0 ? -1 : blocks.end(block - 1) >>> LEAF_BITS;
            leaves += (blocks.end(block) >>> LEAF_BITS) - Math.max(previous, (blocks.starts[block] >>> LEAF_BITS) - 1);
        }
        return blocks.count > 0 && leaves <= MAX_LEAVES && blocks.end() < 1L << 48;
    }

    @Override
    public long locate(long address) {
        long top = (address - origin) >>> LEAF_BITS;
        long[] leaf = top < leaves.length ? leaves[(int) top] : null;
        long entry = leaf == null ? 0 : leaf[placeOf(address)];
        if (entry <= 0) {
            return entry == 0 ? Location.NONE : locateLarge((int) ~entry, address);
        }
        int size = (int) (entry >>> 21) & 0xFFF;
        int inPage = (int) address & (pageBytes - 1);
        int index = (int) ((inPage * (entry & 0x1F_FFFF)) >>> RECIPROCAL_BITS);
        int base = index * size;
        return base + size > pageBytes ? Location.NONE : (long) (inPage - base) << 32 | ((entry >>> 33 << 6) + index);
    }

    /** All of a large cell's first page counts as the cell, as in bdwgc; on later pages its size is the bound. */
    private long locateLarge(int block, long address) {
        long offset = address - blocks.starts[block];
        return offset < Math.max(pageBytes, blocks.cellSizes[block])
                ? Location.of(blocks.firstGroups[block] * Heap.GROUP_SIZE, offset)
                : Location.NONE;
    }

    private void put(long page, long entry) {
        int top = (int) ((page - origin) >>> LEAF_BITS);
        long[] leaf = leaves[top];
        if (leaf == null) {
            leaf = new long[1 << (LEAF_BITS - pageBits)];
            leaves[top] = leaf;
        }
        leaf[placeOf(page)] = entry;
    }

    private int placeOf(long address) {
        return ((int) address & ((1 << LEAF_BITS) - 1)) >>> pageBits;
    }
}
