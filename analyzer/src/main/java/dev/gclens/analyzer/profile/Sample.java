package dev.gclens.analyzer.profile;

import dev.gclens.image.CallStack;

/** One cell that the program was seen to get. It stands for the bytes that were allocated around it. */
final class Sample {
    final long cell;
    final long size;
    final SizeClass sizeClass;

    /** The number of collections before it. */
    final long born;

    /** The number of the first collection that did not keep it. */
    long died = Long.MAX_VALUE;

    double bytes;

    /** Unwound on another thread. */
    volatile CallStack calls;

    Sample(long cell, long size, SizeClass sizeClass, long born, CallStack calls) {
        this.sizeClass = sizeClass;
        this.cell = cell;
        this.size = size;
        this.born = born;
        this.calls = calls;
    }

    boolean isKeptBy(long collection) {
        return born < collection && collection < died;
    }
}
