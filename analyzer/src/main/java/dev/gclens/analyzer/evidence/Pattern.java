package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.marking.BufferHeader;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Range;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How a holder's pointers lie, and how their targets do. Density alone proves nothing. */
public final class Pattern {
    /** This many words in a row are a container; fewer are fields. */
    public static final int CONTAINER = 4;

    /** A run must be this long where nothing else speaks for it. */
    static final int LONG_RUN = 16;

    /** A list's first few elements may survive through leftovers, but no more than one in this many. */
    private static final int LUCKY_RATIO = 100;

    private final Range range;
    private final List<HeldWord> words;
    private final long count;
    private final Fields fields;
    private final int wordSize;
    private final long stride;
    private final long offset;
    private final HeldWord firstAtFault;
    private final boolean hasNamedRecords;
    private @Nullable Boolean isVaried;

    /** One of the words must be at fault. */
    Pattern(Holder holder, List<HeldWord> words, Fields fields) {
        this.range = holder.range();
        this.count = holder.count(words);
        this.words = words;
        this.fields = fields;
        this.wordSize = fields.memory().wordSize();
        this.stride = stride(words.stream().limit(CONTAINER).map(HeldWord::word).toList());
        this.offset = words.getFirst().address() - range.start();
        this.firstAtFault =
                words.stream().filter(HeldWord::isAtFault).findFirst().orElseThrow();
        this.hasNamedRecords = isArrayOfRecords()
                && words.getLast().address() - words.getFirst().address() == stride * (words.size() - 1)
                && fields.beginAlike(range.start(), stride, Math.min(words.size(), LONG_RUN));
    }

    /** The distance between the first few words, or 0 if it varies or they are too few. */
    static long stride(List<Word> words) {
        if (words.size() < CONTAINER) {
            return 0;
        }
        long stride = words.get(1).address() - words.getFirst().address();
        return words.get(2).address() - words.get(1).address() == stride ? stride : 0;
    }

    /** A 32-bit heap fills so much of the address space that a lone number often hits an object. */
    public static boolean mayBeChance(int wordSize, int count) {
        return wordSize == 4 && count < CONTAINER;
    }

    List<HeldWord> words() {
        return words;
    }

    /** Whether the words are a container or one is an object's own address, and so more than a cursor or a number. */
    boolean isMoreThanChance() {
        return words.size() >= CONTAINER
                || (!mayBeChance(wordSize, words.size())
                        && words.stream().anyMatch(word -> word.exact() && word.isAtFault()));
    }

    boolean isNumerousEnough() {
        return !mayBeChance(wordSize, words.size());
    }

    List<HeldWord> where(Predicate<HeldWord> test) {
        List<HeldWord> some = words.stream().filter(test).toList();
        return some.size() == words.size() ? words : some;
    }

    /** Whether the pointers begin within a record at {@code start}, and if asked, after fields that are initialised. */
    boolean beginsInRecordAt(long start, boolean checksFields) {
        long first = words.getFirst().address();
        return first - start <= Names.STEADY_SIZE && (!checksFields || fields.areInitialised(new Range(start, first)));
    }

    /** Whether the word before the first is initialised, and so not text over an allocator's link. */
    boolean followsInitialisedWord() {
        return fields.areInitialised(Range.ofLength(words.getFirst().address() - wordSize, wordSize));
    }

    /** Whether a word is no chunk's last, which may lie beyond the request, or else is a first field or a callback's data. */
    boolean isSurelyRequested(HeldWord word) {
        long at = word.address();
        return at + wordSize < range.end() || at - range.start() < 2L * wordSize || fields.isCodeAt(at - wordSize);
    }

    /** A table of pages, such as an allocator keeps, and not of objects. */
    boolean isOfPageAddresses() {
        return words.size() > 1
                && words.stream()
                        .allMatch(word -> word.value() % fields.blockSize() == 0 && fields.isSmallObject(word.value()));
    }

    /** Whether most elements within a length are pointers. Text and numbers have owners with a length too. */
    boolean fillsLength(BufferHeader shape) {
        return 2 * count > shape.length() && words.size() >= CONTAINER;
    }

    /** Whether most elements within a length point to an object of their own, however few they are. */
    boolean suitsLength(BufferHeader shape) {
        return 2 * words.stream().mapToLong(HeldWord::value).distinct().count()
                > Math.min(shape.length(), 2 * LONG_RUN);
    }

    /** Leftovers that are copied come from a stack slot or two, and so differ in their low bytes alone. */
    boolean isVaried() {
        if (isVaried == null) {
            isVaried = words.stream()
                            .mapToLong(word -> word.value() >>> Byte.SIZE)
                            .distinct()
                            .count()
                    >= CONTAINER;
        }
        return isVaried;
    }

    boolean beginsAtFirstWord() {
        return offset == 0;
    }

    /** Whether the pointers are the elements of an array, from the first on. */
    boolean isArray() {
        Range header = Range.ofLength(range.start(), offset);
        if (stride == wordSize) {
            return fields.areEmptyOrCount(header, count);
        }
        boolean isTable = words.size() >= LONG_RUN && fields.count(range, _ -> true) <= count + 1;
        return isTable || (isArrayOfRecords() && fields.areInitialised(header)) || isArrayOfNamedRecords();
    }

    /** Whether the pointers recur in each record from the first on, whatever else the records hold. */
    boolean isArrayOfRecords() {
        return stride > Math.max(wordSize, offset);
    }

    /** Freeing such an array would have put the allocator's link, or a zero, in place of the first record's name. */
    boolean isArrayOfNamedRecords() {
        return hasNamedRecords;
    }

    HeldWord firstAtFault() {
        return firstAtFault;
    }

    /** An array that is only partly filled has live objects first, and then whatever was there before. */
    boolean isLiveThenLeftOver() {
        int kept = keptPrefix();
        return kept * (long) LUCKY_RATIO > words.size() - kept && kept < words.size() && !continuesInOrder(kept);
    }

    /** Whether the words before the first that is at fault read as a record's, and no array follows them. */
    boolean followsFields() {
        int kept = Math.min(keptPrefix(), words.size() - 1);
        List<Word> rest =
                words.stream().skip(kept).limit(CONTAINER).map(HeldWord::word).toList();
        return stride != wordSize
                && stride(rest) != wordSize
                && fields.areInitialised(
                        new Range(range.start(), rest.getFirst().address()));
    }

    /** Leftovers are older than a collection, so many of their targets are gone, or live on through other words. */
    boolean isMostlyLostAndIntact() {
        long intact = words.stream().filter(HeldWord::isIntact).count();
        long lost = words.stream().filter(word -> word.target() == Target.LOST).count();
        long stackHeld = words.stream()
                .filter(word -> word.target() == Target.STACK_HELD)
                .count();
        return intact * 20 >= words.size() * 19L && 2 * (lost > 0 ? lost : stackHeld) >= words.size();
    }

    boolean hasNoFreeTarget() {
        return words.stream().noneMatch(word -> word.target() == Target.FREE);
    }

    private int keptPrefix() {
        int kept = 0;
        while (kept < words.size()
                && words.get(kept).isIntact()
                && words.get(kept).target() != Target.LOST) {
            kept++;
        }
        return kept;
    }

    /** Whether the first few, which are kept, and those after them were allocated one after another. */
    private boolean continuesInOrder(int kept) {
        return kept <= CONTAINER
                && words.size() >= kept + CONTAINER
                && words.get(kept).value() - words.get(kept - 1).value()
                        == words.get(kept + 1).value() - words.get(kept).value();
    }
}
