package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.evidence.Facts.Sign;
import dev.gclens.analyzer.evidence.Facts.Trait;
import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.marking.BufferHeader;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Labelled;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Container;
import dev.gclens.analyzer.types.Role;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.model.heap.Heap;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** The rules by which the program means words that nothing refutes, the strongest first. */
enum Support implements Labelled {
    FOLLOWED {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            return facts.use()
                    .map(code -> new Backing(
                            pattern.words(),
                            Proof.CERTAIN,
                            "After a collection had found the object dead, " + code
                                    + " loaded the word and followed it."));
        }
    },

    /** A script makes each link itself, whereas a manifest names only the memory, in which a word may be a number. */
    STATED {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            if (facts.has(Trait.FROM_SCRIPT)) {
                return Optional.of(new Backing(
                        pattern.words(), Proof.CERTAIN, "The script stored the address as a link, not as a number."));
            }
            return all(
                    pattern,
                    facts.is(Holder.Fill.STATED) && pattern.isNumerousEnough(),
                    "The manifest says that the program uses this memory.");
        }
    },
    /** Of a C array only the first element is proven, and between malloc and the first store even that is a leftover. */
    POINTER_TYPE {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            List<HeldWord> proven = pattern.where(word -> word.isProven(Role.POINTER));
            TypedWord typed = proven.stream()
                    .filter(HeldWord::isAtFault)
                    .map(HeldWord::typed)
                    .findFirst()
                    .orElse(null);
            if (typed == null) {
                return Optional.empty();
            }
            boolean hasMore =
                    pattern.words().stream().anyMatch(word -> word.isAtFault() && !word.isProven(Role.POINTER));
            Optional<Backing> whole =
                    hasMore ? first(EnumSet.range(STATED_LENGTH, MAPPED_CONTAINER), facts, pattern) : Optional.empty();
            if (hasMore && whole.isEmpty() && typed.inBareArray() && facts.isReusedChunk()) {
                return Optional.empty();
            }
            Container container = typed.container();
            String length = container == null
                    ? ""
                    : ", and " + container.expression() + " has " + Quantities.count(container.length(), "element");
            List<HeldWord> words = whole.map(Backing::words)
                    .orElseGet(() -> pattern.where(word -> !word.isAtFault() || word.isProven(Role.POINTER)));
            return Optional.of(new Backing(words, Proof.CERTAIN, "The type is " + typed.typeName() + length + "."));
        }
    },
    STATED_LENGTH {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            BufferHeader shape = facts.length();
            return shape == null
                    ? Optional.empty()
                    : all(
                            pattern,
                            !facts.is(Holder.Fill.RECYCLED)
                                    || (facts.isReusedChunk()
                                            ? pattern.suitsLength(shape)
                                            : pattern.fillsLength(shape)),
                            "The words beside the pointer to this buffer read as a length of "
                                    + Quantities.count(shape.length()) + " and a capacity of "
                                    + Quantities.count(shape.capacity()) + ".");
        }
    },
    /** A runtime that names its roots has modules keep copies of them, which it need not clear. */
    CLEAN_MEMORY {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            boolean isMeant = facts.holder().cause() == Cause.INTERIOR_OFFSET
                    ? pattern.isNumerousEnough() && !facts.has(Trait.MAY_BE_DEAD)
                    : pattern.isMoreThanChance();
            boolean mayBeCopy = facts.has(Trait.IN_UNLISTED_MODULE)
                    && pattern.where(HeldWord::isAtFault).size() < Pattern.CONTAINER;
            return all(
                    pattern,
                    facts.is(Holder.Fill.CLEARED) && isMeant && !mayBeCopy,
                    "This memory starts out as zeros, so the program stored the pointers there.");
        }
    },
    /** Frames are full of leftovers: in variables yet to be assigned, and as a cursor or two, or a free cell's address. */
    LIVE_FRAME {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            boolean areMany = pattern.words().size() >= Pattern.CONTAINER;
            Predicate<HeldWord> isAssigned =
                    word -> word.typed() == null || word.typed().proven() || word.has(Role.UNKNOWN);
            // The collector's frames leave the addresses of blocks behind.
            Predicate<HeldWord> isObject = word -> (areMany && (word.exact() || word.value() % Heap.USUAL_BLOCK != 0))
                    || (word.exact() && !facts.shows(word, Sign.BLANK_TARGET));
            return some(
                    facts.is(Holder.Fill.FRAMES) ? pattern.where(isAssigned.and(isObject)) : List.of(),
                    "The words lie in live frames or registers.");
        }
    },
    LINKED_LIST {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            return some(
                    pattern.where(word -> facts.has(Trait.HEADS_LIST) && facts.shows(word, Sign.LINK)),
                    "The objects are linked through their first words, in a way that the collector's free lists never are.");
        }
    },
    /** A pointer-free cell may cover old arrays and old records alike, so its targets must be as a new array's are. */
    FILLED_ARRAY {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            boolean isOwned = facts.holder().referrer() != null;
            boolean isLong = pattern.words().size() >= Pattern.LONG_RUN;
            boolean suitsTargets = facts.isReusedChunk()
                    ? (isOwned || (isLong && pattern.beginsAtFirstWord() && pattern.hasNoFreeTarget()))
                            && (facts.has(Trait.FRESH_FIRST_WORD)
                                    || !facts.has(Trait.AMONG_LEFTOVERS)
                                    || pattern.isMostlyLostAndIntact())
                    : pattern.isMostlyLostAndIntact()
                            && (isLong || (pattern.beginsAtFirstWord() && facts.has(Trait.FRESH_FIRST_WORD)));
            return all(
                    pattern,
                    facts.is(Holder.Fill.RECYCLED)
                            && suitsTargets
                            && pattern.isArray()
                            && !pattern.isLiveThenLeftOver(),
                    "The pointers recur at a fixed stride from the first element on.");
        }
    },
    /** A mapping starts out as zeros, but an allocator of the program's own may have divided it. */
    MAPPED_CONTAINER {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            if (!facts.is(Holder.Fill.RAW) || pattern.isOfPageAddresses()) {
                return Optional.empty();
            }
            Word referrer = facts.holder().referrer();
            if (referrer != null
                    && pattern.isMoreThanChance()
                    && pattern.beginsInRecordAt(
                            referrer.value(), facts.has(Trait.MAY_BE_FREED) || facts.has(Trait.AMONG_LEFTOVERS))) {
                return all(
                        pattern,
                        true,
                        "A live pointer leads to where the pointers begin, in memory that starts out as zeros.");
            }
            boolean areIntact = (!facts.has(Trait.AMONG_LEFTOVERS) || pattern.followsInitialisedWord())
                    && pattern.hasNoFreeTarget()
                    && pattern.where(word -> word.isIntact() && word.isAtFault())
                                    .size()
                            >= Pattern.LONG_RUN;
            boolean fillPage = pattern.words().size() >= Pattern.LONG_RUN
                    && facts.holder().range().start() % Heap.USUAL_BLOCK == 0;
            return all(
                    pattern,
                    (areIntact || fillPage) && !facts.has(Trait.MAY_BE_FREED),
                    "A long run of pointers lies in memory that starts out as zeros. The compiler may keep its owner out of memory.");
        }
    },
    ALIKE_HOLDERS {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            Peers peers = facts.peers();
            if (peers == null || (facts.isReusedChunk() && facts.holder().referrer() == null)) {
                return Optional.empty();
            }
            Function<HeldWord, Optional<Peers.Share>> shares = word ->
                    word.isAtFault() ? peers.beyondChance(facts.holder().range(), word.address()) : Optional.empty();
            List<HeldWord> words = pattern.where(word -> shares.apply(word).isPresent());
            return words.stream()
                    .findFirst()
                    .flatMap(shares)
                    .flatMap(share -> some(
                            words,
                            "Of " + Quantities.count(share.records()) + " alike records, "
                                    + Quantities.count(share.intact())
                                    + " have an object's address in this place, which is too many for chance."));
        }
    },
    /** The types reach the record only through a guess, such as an array's length, but its target suits them. */
    RECORD_TYPE {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            // The guess may have led through a leftover, to a cell that is a string by now.
            boolean isCell = facts.holder().cause() == Cause.POINTER_FREE_OBJECT;
            return some(
                    pattern.where(word -> word.has(Role.POINTER)
                            && (!isCell || (word.exact() && !facts.has(Trait.BEGINS_WITH_TEXT)))
                            && word.target() != Target.FREE
                            && word.typed() != null
                            && !word.typed().inBareArray()),
                    "The word is a pointer by the type of its record.");
        }
    },
    /** One record alone counts only where leftovers are not about, and its peers do not speak against it. */
    RECORD_FIELD {
        @Override
        Optional<Backing> backs(Facts facts, Pattern pattern) {
            HeldWord first = pattern.firstAtFault();
            boolean isField = facts.isReusedChunk()
                    ? !facts.has(Trait.AMONG_LEFTOVERS)
                            && facts.holder().referrer() != null
                            && pattern.followsFields()
                            && pattern.isSurelyRequested(first)
                    : facts.has(Trait.FRESH_FIRST_WORD)
                            && first.address() == facts.holder().range().start()
                            && pattern.isMostlyLostAndIntact();
            return all(
                    pattern,
                    facts.is(Holder.Fill.RECYCLED)
                            && isField
                            && first.exact()
                            && pattern.isMoreThanChance()
                            && !facts.isRare(first),
                    "The words up to the pointer read as the fields of an initialised record.");
        }
    };

    /**
     * What a rule stands for.
     *
     * @param sentence why, for the report
     */
    record Backing(List<HeldWord> words, Proof proof, String sentence) {}

    /** {@code pattern} is that of the words that no rule refutes. Present only if one that it backs is at fault. */
    abstract Optional<Backing> backs(Facts facts, Pattern pattern);

    static Optional<Backing> first(Set<Support> rules, Facts facts, Pattern pattern) {
        return rules.stream()
                .flatMap(rule -> rule.backs(facts, pattern).stream())
                .findFirst();
    }

    private static Optional<Backing> all(Pattern pattern, boolean holds, String sentence) {
        return some(holds ? pattern.words() : List.of(), sentence);
    }

    private static Optional<Backing> some(List<HeldWord> words, String sentence) {
        return words.stream().anyMatch(HeldWord::isAtFault)
                ? Optional.of(new Backing(words, Proof.LIKELY, sentence))
                : Optional.empty();
    }
}
