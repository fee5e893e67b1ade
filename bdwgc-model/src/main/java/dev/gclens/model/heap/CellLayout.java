package dev.gclens.model.heap;

/** Says which words of a cell are scanned, where these are not simply the first ones. */
@FunctionalInterface
public interface CellLayout {
    /** No further word is scanned. */
    long END = -1;

    /** The client's own code decides which words are scanned, so no snapshot shows it. */
    long OPAQUE = -2;

    /** The first scanned offset that is not below the word-aligned {@code offset}, or a negative constant. */
    long nextSlot(long base, long size, long offset);
}
