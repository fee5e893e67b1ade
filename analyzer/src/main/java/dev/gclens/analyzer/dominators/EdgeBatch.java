package dev.gclens.analyzer.dominators;

/**
 * Holds edges back, to handle many in one tight loop. Each costs a cache miss or two, and the processor overlaps those
 * only when no reading of the graph lies between them.
 */
final class EdgeBatch {
    private static final int SIZE = 512;

    private final int[] sources = new int[SIZE];
    private final int[] targets = new int[SIZE];
    private final int[] table;
    private final Handler handler;
    private int count;

    /** Keeps the loads that fetch the entries from being compiled away. */
    @SuppressWarnings("UnusedVariable")
    private int fetched;

    @FunctionalInterface
    interface Handler {
        void handle(int source, int target);
    }

    /** {@code table} is what the handler looks each target up in. */
    EdgeBatch(int[] table, Handler handler) {
        this.table = table;
        this.handler = handler;
    }

    void add(int source, int target) {
        sources[count] = source;
        targets[count] = target;
        if (++count == SIZE) {
            flush();
        }
    }

    void flush() {
        for (int i = 0; i < count; i++) {
            fetched ^= table[targets[i]];
        }
        for (int i = 0; i < count; i++) {
            handler.handle(sources[i], targets[i]);
        }
        count = 0;
    }
}
