package dev.gclens.image.trace;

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

    /** A thread has written to one of the counters given to {@link Tracee#watch}, and has now done so this often. */
    void wrote(int writesByThread);

    /** The callback of {@link Detours#interceptCallback} is about to be called. */
    void calledBack();

    /** An instruction that includes the byte at {@code code} has touched a word given to {@link Tracee#watch}. */
    void used(WatchedWord word, WatchedWord.Use use, long code);

    /** A thread has touched the owner, and {@link #used} has told of any word that it went on to load. */
    void visited(WatchedOwner owner);

    void threadStarted();

    /** A thread that is not the last one is about to end. */
    void threadEnding();

    /** The process is about to end, by a fault or an abort if it has {@code crashed}. */
    void ending(boolean crashed);

    /** Called many times a second. */
    void tick();

    @Override
    void close();
}
