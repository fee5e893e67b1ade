package dev.gclens.model;

import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/**
 * What a write to the collector's count of allocated bytes was for. The allocator has it in a register just then.
 *
 * @param cells in the order in which the program will get them, the first in this very call
 * @param isCertain false for a block that is swept, whose bytes the write may not count
 */
public record Handout(LiveHeap.Block block, List<Long> cells, boolean isCertain) {
    /**
     * Empty unless just one thing fits.
     *
     * @param bytes by how much the count has risen
     * @param isOther tells cells that the program is known to have had before, and the next of a free list
     */
    public static Optional<Handout> identify(LiveHeap heap, ThreadState thread, long bytes, LongPredicate isOther) {
        List<Handout> fitting = new ArrayList<>();
        Set<Long> seen = new HashSet<>();
        for (Register register : thread.registers()) {
            long value = register.value();
            LiveHeap.Block block = heap.sections().contains(value) && seen.add(value) ? heap.blockAt(value) : null;
            if (block != null && value == block.cell(block.indexOf(value))) {
                of(heap, block, value, bytes, isOther).ifPresent(fitting::add);
            }
        }
        List<Handout> certain = fitting.stream().filter(Handout::isCertain).toList();
        // A new block's own address is in a register too, and its first cell is the last to be handed out.
        if (certain.size() > 1) {
            certain = certain.stream()
                    .filter(each -> each.cells.getFirst() != each.block.start())
                    .toList();
        }
        // The block that is to be swept after this one is in a register too, but has not been stamped.
        List<Handout> stamped = fitting.stream()
                .filter(one ->
                        fitting.stream().noneMatch(other -> (short) (other.block.stamp() - one.block.stamp()) > 0))
                .toList();
        List<Handout> best = certain.isEmpty() ? stamped : certain;
        return best.size() == 1 ? Optional.of(best.getFirst()) : Optional.empty();
    }

    public boolean isSingle() {
        return isCertain && cells.size() == 1;
    }

    public long bytes() {
        return cells.size() * block.cellSize();
    }

    private static Optional<Handout> of(
            LiveHeap heap, LiveHeap.Block block, long cell, long bytes, LongPredicate isOther) {
        // A large object counts as its bytes or as its blocks, depending on the release and the caller.
        long slack = block.cells() == 1 ? heap.blockSize() : 1;
        if (Math.abs(bytes - block.cellSize()) < slack) {
            return Optional.of(new Handout(block, List.of(cell), true)).filter(_ -> !isOther.test(cell));
        }
        if (cell != block.start() || block.cells() == 1) {
            return Optional.empty();
        }
        // The sweep links a block's free cells from the last to the first.
        List<Long> free = new ArrayList<>();
        for (int index = block.cells() - 1; index >= 0; index--) {
            if (!heap.isMarked(block, index)) {
                free.add(block.cell(index));
            }
        }
        return Optional.of(new Handout(
                        block, free, free.size() == block.cells() && bytes == free.size() * block.cellSize()))
                .filter(_ -> !free.isEmpty());
    }
}
