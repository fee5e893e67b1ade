package dev.gclens.analyzer.evidence;

import dev.gclens.image.Range;

/** What one allocator leaves in the memory that it hands out. */
interface Allocator {
    /** Memory that no allocator has had, or one of which nothing is known. */
    Allocator NONE = new Allocator() {};

    /** Whether a word of an allocation is a link of a free list that the memory was on, in whole or in part. */
    default boolean isLink(Range allocation, long slot, long value) {
        return false;
    }

    /** Whether a holder's last word lies beyond what the program asked for. */
    default boolean endsInSlack(Holder holder) {
        return false;
    }

    /** Whether a holder's words belong to an array that was freed before it was allocated. */
    default boolean coversFreedArray(Holder holder) {
        return false;
    }

    /** Whether its memory is known for pointers into the heap that keep nothing, beyond its own links. */
    default boolean hasStrayPointers() {
        return true;
    }

    /** Whether it has been set to fill each allocation, so that only its own links are left there. */
    default boolean cleans() {
        return false;
    }

    /** Whether its records say that the memory at an address is not in use. */
    default boolean isReleased(long slot) {
        return false;
    }

    /** Whether the holder itself has been given back. */
    default boolean hasTakenBack(Holder holder) {
        return false;
    }

    /** Whether an allocation's first word cannot be left over from its last owner. */
    default boolean overwritesFirstWord(Range allocation) {
        return false;
    }
}
