package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.evidence.Facts.Sign;
import dev.gclens.analyzer.evidence.Facts.Trait;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Labelled;
import dev.gclens.analyzer.types.Role;
import dev.gclens.analyzer.types.TypedWord;

/** The rules by which a word is no pointer that the program will use. Any one of them is enough. */
enum Refutation implements Labelled {
    /** The allocator's free-list link, which a tag or a short string may have overwritten in part. */
    ALLOCATOR_LINK {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            TypedWord typed = word.typed();
            boolean isLinkField =
                    typed != null && word.isProven(Role.POINTER) && word.isIntact() && !typed.inBareArray();
            return facts.shows(word, Sign.LINK) && !isLinkField && !facts.has(Trait.HEADS_LIST);
        }
    },
    /** What the block held before, which the collector has yet to clear or to link. */
    NEW_BLOCK {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            return facts.has(Trait.IN_NEW_BLOCK) && !word.isProven(Role.POINTER);
        }
    },
    /** Beyond the bytes that were asked for. */
    SLACK {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            return facts.shows(word, Sign.SLACK);
        }
    },
    /** A runtime's string, number or vector of bytes. */
    RUNTIME_TAG {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            return facts.has(Trait.PLAIN_DATA);
        }
    },
    /** Declared as a number, text or padding. A disguise is declared so too, and a large array of char may be a pool. */
    DATA_TYPE {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            boolean isBuffer = facts.is(Holder.Fill.FRAMES)
                    || (facts.is(Holder.Fill.RECYCLED) && !(facts.isReusedChunk() && pattern.isArrayOfRecords()));
            boolean isData = word.has(Role.NUMBER) || word.isProven(Role.TEXT) || (word.has(Role.TEXT) && isBuffer);
            return (isData && facts.holder().cause() != Cause.DISGUISED) || word.isProven(Role.PADDING);
        }
    },
    /** In the room that a string has not written. */
    BEYOND_TEXT {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            boolean followsText = facts.has(Trait.BEGINS_WITH_TEXT) && !pattern.isArrayOfNamedRecords();
            return (followsText || facts.shows(word, Sign.IN_STRING_OBJECT) || facts.shows(word, Sign.ENDS_TEXT))
                    && !word.has(Role.POINTER);
        }
    },
    /** A struct that is built on the stack brings the stack's leftovers along, in its padding and its unions. */
    COPIED_LEFTOVER {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            return !word.has(Role.POINTER)
                    && (facts.shows(word, Sign.AMID_FRAME)
                            || facts.shows(word, Sign.LOW_HALF_REPLACED)
                            || (facts.shows(word, Sign.LOW_BYTE_REPLACED) && !pattern.isVaried()));
        }
    },

    /** Beyond a container's length. In memory that was clean, a length that is only guessed may be that of an old copy. */
    BEYOND_LENGTH {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            boolean isGuessedSpare =
                    facts.length() != null && !facts.isWithinLength(word) && !word.isProven(Role.POINTER);
            return word.has(Role.SPARE_CAPACITY)
                    || (facts.has(Trait.BEYOND_BYTE_LENGTH) && !word.has(Role.POINTER))
                    || (isGuessedSpare
                            && (facts.is(Holder.Fill.RECYCLED)
                                    || word.isStale()
                                    || !facts.isWithinLength(pattern.firstAtFault())));
        }
    },
    /** Popped off an interpreter's stack. */
    EMPTY_STACK {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            return facts.has(Trait.IN_EMPTY_STACK);
        }
    },
    /** In a slot that its own flag, or a free list, says is released. */
    RELEASED_SLOT {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            return facts.has(Trait.TAKEN_BACK)
                    || facts.shows(word, Sign.RELEASED)
                    || facts.has(Trait.FLAGS_FAULTY_SLOTS)
                    || (word.typed() != null && word.typed().released());
        }
    },
    /** In a frame that has ended or is not the program's, or in a slot that no variable in scope covers. */
    DEAD_SLOT {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            return (facts.is(Holder.Fill.LEFTOVER) && !word.isProven(Role.POINTER))
                    || facts.shows(word, Sign.DEAD_SLOT)
                    || facts.has(Trait.KEPT_BY_SCRATCH);
        }
    },
    /** Part of an array that was freed, and out of which the holder was then cut. */
    FREED_ARRAY {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            boolean isElement = word.typed() != null && word.typed().container() != null && word.isProven(Role.POINTER);
            return facts.has(Trait.COVERS_FREED_ARRAY) && !isElement && !facts.isWithinLength(word);
        }
    },
    /** The program has freed the target itself, so it knows. */
    FREED_BY_HAND {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            return facts.shows(word, Sign.FREED_BY_HAND);
        }
    },
    /** The address just past another mapping, such as a stack's end, which is also that of the heap's first object. */
    MAPPING_END {
        @Override
        boolean refutes(Facts facts, Pattern pattern, HeldWord word) {
            return facts.shows(word, Sign.ENDS_MAPPING)
                    && pattern.words().stream()
                            .filter(HeldWord::isAtFault)
                            .allMatch(other -> other.value() == word.value());
        }
    };

    /** A holder that is in use is no leftover, and its numbers are addresses. Only these still bear on its words. */
    boolean holdsAgainstUse() {
        return this == SLACK || this == BEYOND_LENGTH || this == RELEASED_SLOT || this == FREED_BY_HAND;
    }

    /** {@code pattern} is that of the words that the rules before this one have left standing. */
    abstract boolean refutes(Facts facts, Pattern pattern, HeldWord word);

    /** A number may be a boxed pointer, and the others rest on a resemblance. */
    boolean mayYieldToUse(Holder holder, HeldWord word) {
        return (this == DATA_TYPE && word.isDeclaredNumber())
                || this == COPIED_LEFTOVER
                || this == EMPTY_STACK
                || (this == ALLOCATOR_LINK
                        && word.address() == holder.range().start()
                        && word.value() % Long.BYTES == 0);
    }
}
