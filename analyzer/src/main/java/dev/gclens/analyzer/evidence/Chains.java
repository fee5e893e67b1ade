package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.stream.LongStream;

/**
 * Tells a list that the program has linked through the first words of pointer-free cells from what is left of a free
 * list. The collector's lists run down through a block or two, and end in zero only where their cells run out.
 */
final class Chains {
    /** GC_free lists cells in any order, but seldom so many in one that are then all left unwritten. */
    private static final int SHORTEST = 48;

    private static final long LONGEST_FREE_LIST_BYTES = 3 * 4096;

    private final Collector collector;
    private final Heap heap;
    private final CellSet judged;
    private final CellSet programs;

    Chains(Collector collector) {
        this.collector = collector;
        this.heap = collector.heap();
        this.judged = heap.noCells();
        this.programs = heap.noCells();
    }

    boolean isProgramsList(int head) {
        Longs chain = new Longs();
        long rising = 0;
        long falling = 0;
        long withData = 0;
        int last = head;
        int cell = head;
        for (; isLike(head, cell) && judged.add(cell); cell = heap.cellStartingAt(heap.word(cell, 0))) {
            chain.add(cell);
            withData += hasData(cell) ? 1 : 0;
            rising += cell > last ? 1 : 0;
            falling += cell == last - 1 ? 1 : 0;
            last = cell;
        }
        boolean hasCellBelow = heap.address(last) % heap.blockSize() != 0;
        boolean endsEarly = heap.word(last, 0) == 0
                && hasCellBelow
                && collector.census().listed().contains(last - 1);
        boolean isLong = chain.size() >= SHORTEST && 2 * withData > chain.size();
        boolean isPrograms = (cell >= 0 && programs.contains(cell))
                || (isLong
                        && (10 * Math.max(rising, endsEarly ? falling : 0) > 9L * chain.size()
                                || chain.size() * heap.size(head) > LONGEST_FREE_LIST_BYTES));
        for (int i = 0; isPrograms && i < chain.size(); i++) {
            programs.add((int) chain.get(i));
        }
        return isPrograms;
    }

    /** No program makes a list of nothing but links. */
    private boolean hasData(int cell) {
        int word = collector.memory().wordSize();
        return LongStream.range(1, heap.size(cell) / word).anyMatch(index -> heap.word(cell, index * word) != 0);
    }

    private boolean isLike(int head, int cell) {
        return cell >= 0
                && heap.scanLength(cell) == 0
                && heap.size(cell) == heap.size(head)
                && collector.census().isObject(cell);
    }
}
