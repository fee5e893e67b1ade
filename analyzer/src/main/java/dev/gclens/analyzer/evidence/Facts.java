package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.marking.BufferHeader;
import dev.gclens.analyzer.result.Cause;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that the rules know of one holder.
 *
 * @param signs what each of its words shows, for those that show anything
 * @param traits what the holder shows as a whole
 * @param length what the words beside its owner's pointer state, if they read as a length and a capacity
 * @param use the code that was seen to load one of its words and to follow it
 * @param peers null unless an allocator with records of its allocations has reused the memory
 */
record Facts(
        Holder holder,
        List<HeldWord> words,
        Map<Sign, Set<Long>> signs,
        Set<Trait> traits,
        @Nullable BufferHeader length,
        Optional<String> use,
        @Nullable Peers peers) {
    /** Something about one word. */
    enum Sign {
        /** It is the allocator's link, in whole or in part. */
        LINK,
        /** The records of its allocator say that it is in no allocation. */
        RELEASED,
        /** It lies beyond what the program asked for. */
        SLACK,
        IN_STRING_OBJECT,
        /** Its low byte is zero and follows text, so it is a string's end, over what is left of some address. */
        ENDS_TEXT,
        /** It is odd in a way that no tag or cursor explains, so a character or a flag lies over an old address. */
        LOW_BYTE_REPLACED,
        /** Its low half is a small number or a flag, so an {@code int} lies over an old one. */
        LOW_HALF_REPLACED,

        /** Addresses in a stack or return addresses lie next to it, as they do in a frame and in no record. */
        AMID_FRAME,
        /** No variable in scope covers its stack slot. */
        DEAD_SLOT,
        /** Its target was given back by the program, not found dead by a collection. */
        FREED_BY_HAND,
        /** Its target is all zeros beyond the first word, as a free cell is. A collection drops the lists that would tell. */
        BLANK_TARGET,
        /** It points to where one mapping ends and the heap begins. */
        ENDS_MAPPING
    }

    /** Something about a holder. */
    enum Trait {
        FROM_SCRIPT,
        /** The program's own marking code reads this memory, and may have found these words dead. */
        OWN_MARKING,
        /** The runtime's tag calls it or its owner text, a number or bytes. */
        PLAIN_DATA,
        /** A C string ends before its first pointer. */
        BEGINS_WITH_TEXT,
        /** Its owner states a length in bytes, which ends before its first pointer. */
        BEYOND_BYTE_LENGTH,
        COVERS_FREED_ARRAY,
        /** Its allocator's memory has leftovers or copies of pointers, so any allocation may have a stray one. */
        AMONG_LEFTOVERS,
        TAKEN_BACK,
        /** It lies in an interpreter's stack whose top is before the first element. */
        IN_EMPTY_STACK,
        /** A field of each slot sets those whose targets are lost apart from the rest. */
        FLAGS_FAULTY_SLOTS,
        /** It is an untyped array of records with nothing but a pointer and zeros, as released slots are, and nobody watches it. */
        BLANK_SLOTS,
        /** Its first word is the program's or the allocator's, and never its last owner's. */
        FRESH_FIRST_WORD,
        /** Its first word begins a list that no allocator would have made. */
        HEADS_LIST,
        /** It lies in a module of which nothing is registered, in a program that names its roots itself. */
        IN_UNLISTED_MODULE,
        /** It is a cell that a stray word may be all that keeps, while the collector is at work. */
        MAY_BE_DEAD,
        /** It is a cell in a block that the collector is setting up, of which the program has nothing yet. */
        IN_NEW_BLOCK,
        /** It is a cell that nothing keeps but a vector register, or a scratch register of a thread in the collector. */
        KEPT_BY_SCRATCH,
        /** Its mapping may hold the freed chunks of a malloc that cannot be read. */
        MAY_BE_FREED
    }

    boolean shows(HeldWord word, Sign sign) {
        return signs.getOrDefault(sign, Set.of()).contains(word.address());
    }

    boolean has(Trait trait) {
        return traits.contains(trait);
    }

    boolean is(Holder.Fill fill) {
        return holder.fill() == fill;
    }

    boolean isReusedChunk() {
        return is(Holder.Fill.RECYCLED) && holder.cause() == Cause.MALLOC;
    }

    boolean isWithinLength(HeldWord word) {
        return length != null && word.address() < holder.range().start() + length.usedBytes();
    }

    /** Whether few of the holder's peers have a pointer where this word lies. */
    boolean isRare(HeldWord word) {
        return peers != null && peers.isRare(holder.range(), word.address());
    }
}
