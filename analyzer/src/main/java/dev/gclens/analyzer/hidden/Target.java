package dev.gclens.analyzer.hidden;

/** What a hidden word points to. */
enum Target {
    /** Nothing that matters: not the heap, or the collector's own bookkeeping. */
    NONE,
    /** An object that is properly reachable. */
    KEPT,
    /** An object that the next collection frees. */
    LOST,
    /** Heap memory that is not allocated. */
    FREE
}
