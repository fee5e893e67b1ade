package dev.gclens.analyzer.result;

/** Why a rule was broken. */
public enum Cause implements Labelled {
    // Where an invisible or dangling pointer lies.
    MMAP,
    MALLOC,
    POINTER_FREE_OBJECT,
    UNSCANNED_WORD,
    UNREGISTERED_THREAD,
    FOREIGN_STACK,
    THREAD_LOCAL,
    EXCLUDED_ROOT,
    INTERIOR_OFFSET,
    DISGUISED,
    UNMANAGED,
    UNPINNED,

    // What the word behind a false retention is.
    NON_POINTER_DATA,
    SPARE_CAPACITY,
    STALE_STACK,
    RUNTIME_INTERNAL,

    // Why leaked memory is never reclaimed.
    FINALIZER_CYCLE,
    FINALIZER_CLIENT_DATA,
    FINALIZER_QUEUE,
    UNCOLLECTABLE,
    PINNED,
    UNFREED,
    NATIVE
}
