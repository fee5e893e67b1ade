package dev.gclens.model.heap;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Every cell of a heap, allocated or not. It does not know which words count as pointers, or what is kept. */
public final class Heap {
    public static final int GROUP_SIZE = 64;
    public static final int USUAL_BLOCK = 4096;

    private final Memory memory;
    private final int wordSize;
    private final Blocks blocks;
    private final AddressIndex index;
    private final int[] blockOfGroup;
    private final @Nullable Mapping[] homes;
    private boolean lacksBlocks;

    Heap(Memory memory, Blocks blocks) {
        this.memory = memory;
        this.wordSize = memory.wordSize();
        this.blocks = blocks;
        this.index = AddressIndex.of(blocks);
        this.blockOfGroup = new int[blocks.groupCount];
        this.homes = new Mapping[blocks.count];
        Mapping mapping = null;
        for (int block = 0, group = 0; block < blocks.count; block++) {
            for (int cell = 0; cell < blocks.cellCounts[block]; cell += GROUP_SIZE) {
                blockOfGroup[group++] = block;
            }
            if (mapping == null || blocks.starts[block] >= mapping.end()) {
                mapping = memory.mappingAt(blocks.starts[block]);
            }
            if (mapping != null && mapping.hasBytes() && blocks.end(block) <= mapping.end()) {
                homes[block] = mapping;
            } else {
                lacksBlocks = true;
            }
        }
    }

    public Memory memory() {
        return memory;
    }

    public int blockSize() {
        return blocks.blockSize;
    }

    /** A larger cell has whole blocks to itself, and is never on a free list. */
    public int largestSmall() {
        return blocks.blockSize / 2;
    }

    public int groupCount() {
        return blockOfGroup.length;
    }

    /** All ids are below this. Not every id below it is a cell: see {@link #cellsIn}. */
    public int idLimit() {
        return blockOfGroup.length * GROUP_SIZE;
    }

    /** The ids of a group that are cells, as bits. All of them have the size and the kind of the first. */
    public long cellsIn(int group) {
        int block = blockOfGroup[group];
        int cells = blocks.cellCounts[block] - (group - blocks.firstGroups[block]) * GROUP_SIZE;
        return cells >= GROUP_SIZE ? -1L : (1L << cells) - 1;
    }

    /** The addresses that the cells take, as sorted ranges that do not touch. */
    public List<Range> extent() {
        List<Range> ranges = new ArrayList<>();
        for (int block = 0; block < blocks.count; block++) {
            boolean touches = !ranges.isEmpty() && ranges.getLast().end() == blocks.starts[block];
            ranges.add(new Range(touches ? ranges.removeLast().start() : blocks.starts[block], blocks.end(block)));
        }
        return ranges;
    }

    /** No address outside these has a location. A large cell reaches to the end of its page. */
    public Range bounds() {
        return blocks.count == 0 ? new Range(0, 0) : new Range(blocks.starts[0], blocks.end() + blocks.blockSize);
    }

    public CellSet noCells() {
        return new CellSet(groupCount());
    }

    public CellSet allCells() {
        CellSet all = noCells();
        for (int group = 0; group < groupCount(); group++) {
            all.addBits(group, cellsIn(group));
        }
        return all;
    }

    /** The {@link Location} of an address. */
    public long locate(long address) {
        return index.locate(address);
    }

    /** The cell that holds an address, or -1. */
    public int cellAt(long address) {
        return Location.cell(index.locate(address));
    }

    /** The cell whose base is this address, or -1. */
    public int cellStartingAt(long address) {
        long location = index.locate(address);
        return Location.offset(location) == 0 ? Location.cell(location) : -1;
    }

    public long address(int cell) {
        int block = blockOf(cell);
        return blocks.starts[block] + (cell - blocks.firstGroups[block] * GROUP_SIZE) * blocks.cellSizes[block];
    }

    public long size(int cell) {
        return blocks.cellSizes[blockOf(cell)];
    }

    public Range range(int cell) {
        return Range.ofLength(address(cell), size(cell));
    }

    public Kind kind(int cell) {
        return blocks.kinds[blockOf(cell)];
    }

    /** How many bytes from the cell's base are scanned, or -1 if a layout selects the words: see {@link #nextSlot}. */
    public long scanLength(int cell) {
        int block = blockOf(cell);
        return blocks.layouts[block] == null ? blocks.scanLengths[block] & -wordSize : -1;
    }

    /** The first scanned offset from {@code offset} on, or one of {@link CellLayout}'s negative constants. */
    public long nextSlot(int cell, long offset) {
        int block = blockOf(cell);
        CellLayout layout = blocks.layouts[block];
        if (layout == null) {
            return offset + wordSize <= blocks.scanLengths[block] ? offset : CellLayout.END;
        }
        long size = blocks.cellSizes[block];
        long slot = offset < size ? layout.nextSlot(address(cell), size, offset) : CellLayout.END;
        return slot + wordSize <= size ? slot : CellLayout.END;
    }

    /** The word at an offset into a cell, or 0 if the snapshot lacks it. */
    public long word(int cell, long offset) {
        Mapping home = home(cell);
        long address = address(cell) + offset;
        return home == null ? memory.wordOr(address, 0) : Memory.word(home.bytes(), address - home.start(), wordSize);
    }

    /** The mapping that has the bytes of the cell's whole block, if one has. For loops over many words. */
    public @Nullable Mapping home(int cell) {
        return homes[blockOf(cell)];
    }

    /** Whether any cell has no {@link #home}. */
    public boolean lacksBlocks() {
        return lacksBlocks;
    }

    private int blockOf(int cell) {
        return blockOfGroup[cell >>> 6];
    }
}
