package dev.gclens.image.trace;

/** A word of a traced process at whose every access the thread is to stop. */
public sealed interface Watched permits WatchedWord, WatchedOwner {
    long address();
}
