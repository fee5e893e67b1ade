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

    // What has released the target of a dangling pointer that the collector does scan.
    FREED,
    FINALIZED,

    // What the word behind a false retention is.
    NON_POINTER_DATA,
    SPARE_CAPACITY,
    STALE_STACK,
    RUNTIME_INTERNAL,
    WEAK_LINK,

    // Why leaked memory is never reclaimed.
    FINALIZER_CYCLE,
    FINALIZER_CLIENT_DATA,
    FINALIZER_QUEUE,
    UNCOLLECTABLE,
    PINNED,
    UNFREED,
    NATIVE,

    // How the heap was damaged.
    OVERRUN,
    WRONG_FREE,
    FREE_LIST,

    // Where the memory that is not used has gone.
    FRAGMENTATION,
    BLACK_LIST,
    SLICE,
    COLLECTION_DISABLED,
    AWAITING_FINALIZER
}
