package dev.gclens.image.trace;

import dev.gclens.image.CallStack;
import dev.gclens.image.Range;
import dev.gclens.image.trace.linux.SystemCall;

/**
 * Hears of one traced process, from when it is found to be of interest until it execs or ends. Except in {@link #tick}
 * and {@link #close}, the thread that the news is about stays stopped during the call.
 */
public interface Observer extends AutoCloseable {
    /** The first call, unless the process came from a fork. */
    void found();

    /** Gives the observer for a copy of this process, which has not run yet. */
    Observer forked(Tracee child);

    /** Only while {@link Tracee#followCalls} asks for it. */
    void calling(SystemCall call);

    /** A call that {@link #calling} told of has made or moved a mapping. */
    default void mapped(Range range) {}

    /** One of the calls of {@link Detours#overseeMemset} is about to fill memory with a byte. */
    default void filling(Range range, byte value) {}

    /** A thread has written to one of the counters given to {@link Tracee#watch}, and has now done so this often. */
    default void wrote(int writesByThread) {}

    /** A thread has touched any of the words that are watched, or that were until lately. */
    default void touched(long address) {}

    /** The callback of {@link Detours#interceptCallback} is about to be called. */
    default void calledBack() {}

    /** A thread has touched a word given to {@link Tracee#watch}. Its stack is that of just afterwards. */
    default void used(WatchedWord word, WatchedWord.Use use, CallStack.Copied stack) {}

    /** A thread has touched the owner, and {@link #used} has told of any word that it went on to load. */
    default void visited(WatchedOwner owner) {}

    default void threadStarted() {}

    /** A thread that is not the last one is about to end. */
    default void threadEnding() {}

    /** The process is about to end, by a fault or an abort if it has {@code crashed}. */
    void ending(boolean crashed);

    /** Called at about the period that the tracer was given. */
    void tick();

    @Override
    void close();
}
