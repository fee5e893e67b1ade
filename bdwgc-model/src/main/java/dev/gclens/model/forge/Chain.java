package dev.gclens.model.forge;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.model.heap.Blocks;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Kind;

/** A walk along the heap's blocks, each a header word and a payload, for as long as the headers make sense. */
final class Chain {
    private static final long USED = 1;
    private static final long UNDEFINED_FLAG = 4;
    private static final long FLAGS = 7;
    private static final Kind BLOCK = new Kind("normal");

    private final State state;
    private final Heap heap;
    private final CellSet free;
    private final long end;

    Chain(Memory memory, State state) {
        Blocks blocks = new Blocks();
        long at = state.heap().start();
        for (long size = payloadSize(memory, state, at); size > 0; size = payloadSize(memory, state, at)) {
            blocks.add(at + State.WORD, size, 1, BLOCK, 0);
            at += State.WORD + size;
        }
        this.state = state;
        this.end = at;
        this.heap = blocks.toHeap(memory);
        this.free = heap.noCells();
        heap.allCells().forEach(cell -> {
            if ((memory.word(heap.address(cell) - State.WORD) & USED) == 0) {
                free.add(cell);
            }
        });
    }

    Heap heap() {
        return heap;
    }

    CellSet free() {
        return free;
    }

    /** The part of the heap that could be read. */
    Range walked() {
        return new Range(state.heap().start(), end);
    }

    boolean isWhole() {
        return end == state.heap().end();
    }

    /** Whether the free list begins at a free block, or is empty. */
    boolean agreesWithFreeList() {
        int head = heap.cellStartingAt(state.freeHead());
        return state.freeHead() == 0 || (head >= 0 && free.contains(head));
    }

    /** 0 at the end of the heap, and for a header that cannot be one. */
    private static long payloadSize(Memory memory, State state, long address) {
        long header = memory.wordOr(address, 0);
        long size = header & ~FLAGS;
        boolean fits = size > 0 && size <= state.heap().end() - address - State.WORD;
        return fits && (header & UNDEFINED_FLAG) == 0 ? size : 0;
    }
}
