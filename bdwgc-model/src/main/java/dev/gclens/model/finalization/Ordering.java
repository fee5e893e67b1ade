package dev.gclens.model.finalization;

/** What a dying object's contents keep from being finalized before it. */
public enum Ordering {
    /** All that it refers to, itself included. */
    NORMAL,
    /** All that it refers to, but for pointers straight back into it. */
    IGNORE_SELF,
    /** Nothing. */
    NONE,
    /** Either {@code NORMAL} or {@code IGNORE_SELF}. */
    ORDERED,
    /** The snapshot lacks the collector's code, which alone tells. */
    UNKNOWN
}
