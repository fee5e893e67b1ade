package dev.gclens.model.mark;

import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.Arrays;

/**
 * The cells that await scanning: a bitmap, and a queue of its groups that are not empty. Neighbours are thus scanned
 * together, which spares most cache and TLB misses, and no shape of heap can overflow the queue.
 */
final class GreyCells {
    /** A queue with more than one group in this many is worth a pass over the bitmap, to put it in address order. */
    private static final int DENSE = 64;

    private final CellSet cells;
    private final int heapGroups;
    private int[] queue = new int[1];
    private int head;
    private int tail;
    private int untilOrdering;

    GreyCells(Heap heap) {
        cells = heap.noCells();
        heapGroups = heap.groupCount();
    }

    void add(int cell) {
        int group = cell >>> 6;
        long waiting = cells.bits(group);
        cells.setBits(group, waiting | 1L << cell);
        if (waiting == 0) {
            queue[tail] = group;
            tail = following(tail);
            if (tail == head) {
                grow();
            }
        }
    }

    int groupCount() {
        return tail >= head ? tail - head : tail - head + queue.length;
    }

    /** Takes the next group off the queue. Its cells must be {@linkplain #take taken} before any more are added. */
    int nextGroup() {
        int group = queue[head];
        head = following(head);
        untilOrdering--;
        return group;
    }

    long take(int group) {
        long taken = cells.bits(group);
        cells.setBits(group, 0);
        return taken;
    }

    /** Puts a long queue in address order, once it has served all that it held the last time. */
    void order() {
        if (untilOrdering <= 0 && groupCount() > Math.max(DENSE, heapGroups / DENSE)) {
            int count = 0;
            for (int group = 0; group < heapGroups; group++) {
                queue[count] = group;
                count += cells.bits(group) == 0 ? 0 : 1;
            }
            head = 0;
            tail = count;
            untilOrdering = count;
        }
    }

    private void grow() {
        int[] larger = Arrays.copyOfRange(queue, head, head + Math.min(4 * queue.length, heapGroups + 1));
        System.arraycopy(queue, 0, larger, queue.length - head, head);
        head = 0;
        tail = queue.length;
        queue = larger;
    }

    private int following(int position) {
        return position + 1 == queue.length ? 0 : position + 1;
    }
}
