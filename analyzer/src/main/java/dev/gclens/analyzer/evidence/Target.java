package dev.gclens.analyzer.evidence;

/** What a hidden word points to. */
public enum Target {
    /** Nothing that matters: not the heap, or the collector's own bookkeeping. */
    NONE,
    /** An object that is properly reachable. */
    KEPT,
    /** An object that hangs on a stack word or register, which may be a variable or a leftover. */
    STACK_HELD,
    /** An object that the next collection frees, or that only a doubtful word keeps. */
    LOST,
    /** Heap memory that is not allocated. */
    FREE
}
