package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.Labelled;

/** When a running program is checked. */
public enum Moment implements Labelled {
    /** After marking, and before anything is swept. */
    COLLECTION,
    /** Inside the allocator, as the heap fills. */
    ALLOCATION,
    /** When the program or the collector asks the kernel for memory. */
    MAPPING,
    /** Just before {@code munmap} or {@code mremap}. */
    UNMAP,
    THREAD_EXIT,
    TIMER,
    CRASH,
    EXIT
}
