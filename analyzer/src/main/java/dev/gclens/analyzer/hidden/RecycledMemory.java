package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Role;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import java.util.List;
import java.util.stream.LongStream;

/** Tells what the program stored in a malloc chunk or a pointer-free cell from what the memory's last owner left there. */
final class RecycledMemory {
    /** A list's first few elements may survive through leftovers, but no more than one in this many. */
    private static final int LUCKY_RATIO = 100;

    private static final int BLOCK_BITS = 12;

    private final Subject subject;
    private final Targets targets;
    private final int wordSize;

    RecycledMemory(Subject subject, Targets targets) {
        this.subject = subject;
        this.targets = targets;
        this.wordSize = subject.wordSize();
    }

    Evidence of(Holder holder, List<Word> words) {
        Range range = holder.range();
        boolean isChunk = holder.cause() == Cause.MALLOC;
        long first = words.getFirst().address() - range.start();
        int kept = 0;
        while (kept < words.size()
                && targets.of(words.get(kept).value()) == Target.KEPT
                && targets.isExact(words.get(kept).value())) {
            kept++;
        }
        boolean isArray = words.size() >= 3
                && targets.size(words.getFirst().value())
                        == targets.size(words.get(1).value());
        boolean intact = words.stream().noneMatch(word -> targets.of(word.value()) == Target.FREE);
        if (isArray && kept * LUCKY_RATIO > words.size() - kept && !continuesInOrder(words, kept)) {
            // An array that is only partly filled has live objects first, and then whatever was there before.
            return Evidence.STALE;
        }
        if ((isChunk && (isCutFromALongerRun(range, words) || endsAtOldTop(range, words)))
                || isUnwrittenText(words, isChunk)) {
            return Evidence.STALE;
        }
        if (isChunk && holder.referrer() == null) {
            return first == 0 && intact && words.size() >= Evidence.LONG_RUN ? Evidence.OWNERLESS : Evidence.STALE;
        }
        if ((!isChunk && !intact) || (isChunk && continuesIntoFreedMemory(range, words.getLast()))) {
            return Evidence.STALE;
        }
        // One true pointer in some hundreds has that form too, so an array of exact ones gets the benefit of the doubt.
        if (first == 0
                && !isChunk
                && isTextOverLink(words.getFirst())
                && !(isArray && targets.isExact(words.getFirst().value()))) {
            return Evidence.STALE;
        }
        if (isBeingTakenApart(words)) {
            return Evidence.STALE;
        }
        if (first == 0 && kept == 0) {
            return Evidence.strong(
                    "The pointers run from the first word, which the allocator overwrites when it reuses memory.");
        }
        // A pointer-free cell that covers freed small objects looks just like such an array, if it is short.
        if ((isChunk || words.size() >= Evidence.LONG_RUN) && isArrayOfRecords(range, words)) {
            return Evidence.strong("The pointers recur at a fixed stride from the first element to the last.");
        }
        Word suspect = words.get(Math.min(kept, words.size() - 1));
        if (!hasSaneFields(new Range(range.start(), suspect.address()))) {
            return Evidence.STALE;
        }
        // A live field, and the word that malloc clears, may come before the leftovers of an array.
        if (kept > 0 && !isArray && stride(words) == 0 && stride(words.subList(kept, words.size())) == wordSize) {
            return Evidence.STALE;
        }
        long stride = words.size() >= Structure.CONTAINER
                ? words.get(1).address() - words.getFirst().address()
                : 0;
        if (stride == wordSize && first > 0) {
            // Two neighbours may be fields of the freed records that a pointer-free cell covers.
            return (isChunk || stride(words) == wordSize)
                            && hasCountOrZeros(new Range(range.start(), range.start() + first), words.size())
                    ? Evidence.strong("The pointers follow a header that holds their number, or only empty slots.")
                    : Evidence.STALE;
        }
        boolean isRegular = isChunk || words.stream().limit(3).allMatch(word -> targets.isExact(word.value()));
        if (isRegular && (stride > first || (isArray && first == 0))) {
            return Evidence.strong("The pointers recur at a fixed stride from the first element on.");
        }
        // The allocator's own links take the first two words of a freed chunk, and the last may be beyond the request.
        long offset = suspect.address() - range.start();
        boolean besideCallback = subject.image().isCode(subject.memory().wordOr(suspect.address() - wordSize, 0));
        boolean isField = isChunk && (offset < 2L * wordSize || besideCallback || offset + wordSize < range.length());
        String sentence = "The words before the pointer read as the fields of an initialised record.";
        return isField ? Evidence.strong(sentence) : Evidence.plausible(sentence);
    }

    /** Whether a record has had its first field freed, and the other words are leftovers behind its text. */
    private boolean isBeingTakenApart(List<Word> words) {
        long next = subject.memory().wordOr(words.getFirst().address() + wordSize, 0);
        return words.size() > 2
                && stride(words) == 0
                && targets.of(words.getFirst().value()) == Target.FREE
                && isText(next)
                && subject.memory().mappingAt(next) == null;
    }

    /** The distance between the first few words, or 0 if it varies or they are too few. */
    static long stride(List<Word> words) {
        if (words.size() < Structure.CONTAINER) {
            return 0;
        }
        long stride = words.get(1).address() - words.getFirst().address();
        return words.get(2).address() - words.get(1).address() == stride ? stride : 0;
    }

    /** Whether each of the equal records that fill the memory has a pointer, whatever text or numbers come before it. */
    private boolean isArrayOfRecords(Range range, List<Word> words) {
        long stride = stride(words);
        long span = stride * words.size();
        boolean fills = stride > wordSize
                && words.getFirst().address() - range.start() < stride
                && words.getLast().address() - words.getFirst().address() == span - stride
                && range.length() - span <= 2L * wordSize + range.length() / 8;
        if (!fills) {
            return false;
        }
        // Freeing the array would have put the allocator's link, or a zero, in place of the first record's first word.
        long[] firsts = LongStream.range(0, Math.min(words.size(), Evidence.LONG_RUN))
                .map(record -> subject.memory().wordOr(range.start() + record * stride, 0))
                .toArray();
        return LongStream.of(firsts).allMatch(RecycledMemory::isText)
                || LongStream.of(firsts).allMatch(RecycledMemory::isDouble);
    }

    /** Whether a word is a double of an everyday magnitude. */
    private static boolean isDouble(long word) {
        return Math.abs(Math.getExponent(Double.longBitsToDouble(word))) < 64;
    }

    private static boolean isText(long word) {
        return (word & 0x80_8080) == 0 && (word & 0x60) != 0 && (word & 0x6000) != 0 && (word & 0x60_0000) != 0;
    }

    /** Whether the words lie in a buffer of characters. A chunk declared so may be a pool, unless they are dense. */
    private boolean isUnwrittenText(List<Word> words, boolean isChunk) {
        return (!isChunk || stride(words) == wordSize)
                && words.getFirst()
                        .typedBy(subject.types())
                        .filter(word -> word.role() == Role.TEXT)
                        .isPresent();
    }

    /**
     * Whether the chunk was cut out of a freed array. Objects made in a row lie at equal steps, and the steps then go on
     * beyond the chunk as if its header had replaced one element.
     */
    private boolean isCutFromALongerRun(Range chunk, List<Word> words) {
        int last = words.size() - 1;
        if (last < 1 || words.get(1).address() - words.getFirst().address() != wordSize) {
            return false;
        }
        return continuesAt(chunk.start() - 2L * wordSize, words.getFirst(), words.get(1))
                || continuesAt(chunk.end() + 3L * wordSize, words.get(last), words.get(last - 1));
    }

    /**
     * Whether the first run of words was a shorter chunk. One that borders on the arena's top is freed without a write,
     * and leaves the top's header behind: an odd size that reaches to the end of a page.
     */
    private boolean endsAtOldTop(Range chunk, List<Word> words) {
        int run = 1;
        while (run < words.size()
                && words.get(run).address() - words.get(run - 1).address() == wordSize) {
            run++;
        }
        long top = Addresses.alignUp(words.get(run - 1).address() + 2L * wordSize, 16) - 2L * wordSize;
        long size = subject.memory().wordOr(top + wordSize, 0);
        return chunk.contains(top + wordSize)
                && size > 1
                && size < Integer.MAX_VALUE
                && (top + size - 1) % (1 << BLOCK_BITS) == 0;
    }

    private boolean continuesAt(long slot, Word near, Word far) {
        long step = (near.value() - far.value()) / (near.address() - far.address());
        return step != 0 && subject.memory().wordOr(slot, 0) == near.value() + (slot - near.address()) * step;
    }

    /** A free cell begins with a link into its own block. A short string replaces only the low bytes of that. */
    private boolean isTextOverLink(Word word) {
        int length = 0;
        for (long rest = word.value(); (rest & 0xFF) != 0; rest >>>= 8, length++) {
            if (!StringBuffers.isPrintable((int) rest & 0xFF) && targets.isExact(word.value())) {
                return false;
            }
        }
        int overwrittenBits = Math.max(8 * (length + 1), BLOCK_BITS);
        return length <= wordSize / 2 && (word.value() ^ word.address()) >>> overwrittenBits == 0;
    }

    /** Whether the first few, which are kept, and those after them were allocated one after another. */
    private static boolean continuesInOrder(List<Word> words, int kept) {
        if (kept > Structure.CONTAINER || words.size() < kept + Structure.CONTAINER) {
            return false;
        }
        long step = words.get(kept).value() - words.get(kept - 1).value();
        return step == words.get(kept + 1).value() - words.get(kept).value();
    }

    /** A chunk cut from a larger freed one is followed by more of the same leftovers, unless they are its own copies. */
    private boolean continuesIntoFreedMemory(Range chunk, Word last) {
        long beyond = chunk.end() + wordSize;
        long value = subject.memory().wordOr(beyond, 0);
        return last.address() + wordSize == chunk.end()
                && subject.malloc().chunkAt(beyond) < 0
                && subject.malloc().extent().contains(beyond)
                && targets.size(value) > 0
                && targets.size(value) == targets.size(last.value());
    }

    /** Whether each word is zero, a small number or two, or a live address: neither text nor an allocator's link. */
    boolean hasSaneFields(Range fields) {
        boolean[] sane = {true};
        subject.memory().forEachWord(fields, (slot, value) -> sane[0] = sane[0] && isSane(value));
        return sane[0];
    }

    private boolean isSane(long value) {
        Area area = subject.map().at(value);
        if (area != null && area.use() == Area.Use.MALLOC) {
            return subject.malloc().chunkAt(value) >= 0;
        }
        if (subject.memory().mappingAt(value) != null) {
            return !subject.malloc().bookkeeping().contains(value);
        }
        return !isMangledLink(value) && Math.abs((int) value) < 1 << 20 && Math.abs(value >> 32) < 1 << 14;
    }

    /** A freed chunk's link is its own page number when its list ends there. */
    private boolean isMangledLink(long value) {
        return subject.malloc().extent().contains(value << 12);
    }

    private boolean hasCountOrZeros(Range header, int count) {
        boolean[] seen = {false, false};
        subject.memory().forEachWord(header, (slot, value) -> {
            seen[0] = true;
            seen[1] |= value == count || (int) value == count || value >>> 32 == count;
        });
        return !seen[0] || seen[1];
    }
}
