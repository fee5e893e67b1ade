package dev.gclens.image;

/** Memory that is read a word at a time: a snapshot's, or that of a process which is stopped. */
public interface Words {
    int wordSize();

    /** The word at {@code address}, or {@code fallback} if it cannot be read. */
    long wordOr(long address, long fallback);
}
