package dev.gclens.model.mark;

/**
 * The cells that await scanning: a bitmap, and a queue of its groups that are not empty. Neighbours are thus scanned
 * together, which spares most cache and TLB misses, and no shape of heap can overflow the queue.
 */
final class GreyCells {
    /** A queue with more than one group in this many is worth a pass over the bitmap, to put it in address order. */
    private static final int DENSE = 64;

    private final long[] groups;
    private final int[] queue;
    private int head;
    private int tail;
    private int untilOrdering;

    GreyCells(int groupCount) {
        groups = new long[groupCount];
        queue = new int[groupCount + 1];
    }

    void add(int cell) {
        int group = cell >>> 6;
        long waiting = groups[group];
        groups[group] = waiting | 1L << cell;
        if (waiting == 0) {
            queue[tail] = group;
            tail = following(tail);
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
        long cells = groups[group];
        groups[group] = 0;
        return cells;
    }

    /** Puts a long queue in address order, once it has served all that it held the last time. */
    void order() {
        if (untilOrdering <= 0 && groupCount() > Math.max(DENSE, groups.length / DENSE)) {
            int count = 0;
            for (int group = 0; group < groups.length; group++) {
                queue[count] = group;
                count += groups[group] == 0 ? 0 : 1;
            }
            head = 0;
            tail = count;
            untilOrdering = count;
        }
    }

    private int following(int position) {
        return position + 1 == queue.length ? 0 : position + 1;
    }
}
