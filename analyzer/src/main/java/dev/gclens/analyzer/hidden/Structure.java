package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Shape;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Range;
import dev.gclens.image.malloc.MallocHeap;
import java.util.List;
import java.util.Optional;

/** Judges a holder without types, by where its words lie and what lies around them. Density alone proves nothing. */
final class Structure {
    /** This many words in a row are a container; fewer are fields. */
    static final int CONTAINER = 4;

    /** A run without any known owner must be this long. */
    private static final int LONG_RUN = 16;

    /** The fields of a record lie within this many bytes of its start. */
    private static final int RECORD = 256;

    /** A list's first few elements may survive through leftovers, but no more than one in this many. */
    private static final int LUCKY_RATIO = 100;

    private static final int BLOCK_BITS = 12;

    private static final String STALE =
            "Such words may as well be left over from the memory's earlier use, so nothing shows that the program will read them.";

    private final Subject subject;
    private final Targets targets;
    private final Reach reach;
    private final Paths paths;
    private final int wordSize;

    Structure(Subject subject, Targets targets, Reach reach, Paths paths) {
        this.subject = subject;
        this.targets = targets;
        this.reach = reach;
        this.paths = paths;
        this.wordSize = subject.wordSize();
    }

    /** The length that an owner states for the holder, if one does and the words begin where it points. */
    Optional<Shape> shape(Holder holder) {
        long start = holder.words().getFirst().address();
        int cell = subject.heap().cellAt(start);
        if (start != holder.range().start() || holder.words().size() < 2) {
            return Optional.empty();
        }
        if (cell >= 0) {
            return holder.cause() != Cause.POINTER_FREE_OBJECT
                    ? Optional.empty()
                    : paths.to(cell)
                            .flatMap(trail -> Shape.at(
                                    subject.memory(),
                                    trail.last().address(),
                                    holder.range().length(),
                                    true));
        }
        Reach.Entry entry = reach.entriesIn(Range.ofLength(start, 1)).get(start);
        boolean isDense = holder.words().get(1).address() - start <= 2L * wordSize;
        return entry == null || !isDense ? Optional.empty() : Optional.ofNullable(entry.shape());
    }

    Evidence of(Holder holder, List<Word> words) {
        boolean anyExact = holder.fill() == Holder.Fill.STATED
                || holder.cause() == Cause.INTERIOR_OFFSET
                || words.stream()
                        .anyMatch(word -> targets.isExact(word.value()) || targets.of(word.value()) == Target.FREE);
        if (!anyExact && words.size() < CONTAINER && holder.fill() != Holder.Fill.FRAMES) {
            return Evidence.weak("The word points into the middle of its target, as a stale cursor or a number might.");
        }
        Evidence evidence =
                switch (holder.fill()) {
                    case CLEARED ->
                        Evidence.strong("This memory starts out as zeros, so the program stored the pointers there.");
                    case FRAMES -> Evidence.strong("The words lie in live frames or registers.");
                    case STATED -> Evidence.strong("The manifest says that the program uses this memory.");
                    case LEFTOVER -> Evidence.weak(STALE);
                    case RECYCLED -> ofRecycled(holder, words);
                    case RAW -> ofRaw(holder, words);
                };
        return mayBeChance(wordSize, words) && evidence.isFirm() && holder.fill() != Holder.Fill.FRAMES
                ? Evidence.plausible(evidence.sentence())
                : evidence;
    }

    /** A 32-bit heap fills so much of the address space that a lone number often hits an object. */
    static boolean mayBeChance(int wordSize, List<Word> words) {
        return wordSize == 4 && words.size() < CONTAINER;
    }

    private Evidence ofRecycled(Holder holder, List<Word> words) {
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
            return Evidence.weak(STALE);
        }
        if (isChunk && holder.referrer() == null) {
            return first == 0 && intact && words.size() >= LONG_RUN ? ownerless() : Evidence.weak(STALE);
        }
        if ((!isChunk && !intact) || (isChunk && continuesIntoFreedMemory(range, words.getLast()))) {
            return Evidence.weak(STALE);
        }
        // One true pointer in some hundreds has that form too, so an array of exact ones gets the benefit of the doubt.
        if (first == 0
                && !isChunk
                && isTextOverLink(words.getFirst())
                && !(isArray && targets.isExact(words.getFirst().value()))) {
            return Evidence.weak(STALE);
        }
        if (first == 0 && kept == 0) {
            return Evidence.strong(
                    "The pointers run from the first word, which the allocator overwrites when it reuses memory.");
        }
        Word suspect = words.get(Math.min(kept, words.size() - 1));
        if (!hasSaneFields(new Range(range.start(), suspect.address()))) {
            return Evidence.weak(STALE);
        }
        long stride = words.size() >= CONTAINER
                ? words.get(1).address() - words.getFirst().address()
                : 0;
        if (stride == wordSize && first > 0) {
            return hasCountOrZeros(new Range(range.start(), range.start() + first), words.size())
                    ? Evidence.strong("The pointers follow a header that holds their number, or only empty slots.")
                    : Evidence.weak(STALE);
        }
        if (stride > first || (isArray && first == 0)) {
            return Evidence.strong("The pointers recur at a fixed stride from the first element on.");
        }
        // The allocator's own links take the first two words of a freed chunk, and the last may be beyond the request.
        long offset = suspect.address() - range.start();
        boolean besideCallback = subject.image().isCode(subject.memory().wordOr(suspect.address() - wordSize, 0));
        boolean isField = isChunk && (offset < 2L * wordSize || besideCallback || offset + wordSize < range.length());
        String sentence = "The words before the pointer read as the fields of an initialised record.";
        return isField ? Evidence.strong(sentence) : Evidence.plausible(sentence);
    }

    /** A free cell begins with a link into its own block. A short string replaces only the low bytes of that. */
    private boolean isTextOverLink(Word word) {
        int length = 0;
        for (long rest = word.value(); (rest & 0xFF) != 0; rest >>>= 8, length++) {
            int character = (int) rest & 0xFF;
            boolean isAscii = (character >= ' ' && character <= '~') || Character.isWhitespace(character);
            if (!isAscii && targets.isExact(word.value())) {
                return false;
            }
        }
        int overwrittenBits = Math.max(8 * (length + 1), BLOCK_BITS);
        return length <= wordSize / 2 && (word.value() ^ word.address()) >>> overwrittenBits == 0;
    }

    /** Whether the first few, which are kept, and those after them were allocated one after another. */
    private static boolean continuesInOrder(List<Word> words, int kept) {
        if (kept > CONTAINER || words.size() < kept + CONTAINER) {
            return false;
        }
        long step = words.get(kept).value() - words.get(kept - 1).value();
        return step == words.get(kept + 1).value() - words.get(kept).value();
    }

    private Evidence ofRaw(Holder holder, List<Word> words) {
        long start = words.getFirst().address();
        Word referrer = holder.referrer();
        // Only glibc's freed chunks can be told from live ones; with another malloc they are all in here.
        boolean hidesFreedChunks = subject.malloc().allocator() == MallocHeap.Allocator.OTHER;
        if (isFreedSlot(holder)
                || words.stream()
                        .allMatch(word ->
                                word.value() % 4096 == 0 && words.size() > 1 && targets.size(word.value()) < 4096)) {
            return Evidence.weak(STALE);
        }
        if (referrer != null
                && start - referrer.value() <= RECORD
                && (!hidesFreedChunks || hasSaneFields(new Range(referrer.value(), start)))) {
            return Evidence.strong(
                    "A live pointer leads to where the pointers begin, in memory that starts out as zeros.");
        }
        long lost = words.stream()
                .filter(word -> targets.of(word.value()) == Target.LOST && targets.isExact(word.value()))
                .count();
        boolean intact = words.stream().noneMatch(word -> targets.of(word.value()) == Target.FREE);
        if (hidesFreedChunks) {
            return Evidence.weak(STALE);
        }
        if (words.size() >= LONG_RUN && (start % 4096 == 0 || (intact && lost >= LONG_RUN))) {
            return referrer == null || start % 4096 == 0
                    ? ownerless()
                    : Evidence.strong("A live pointer leads into this mapping, and all the targets are intact.");
        }
        return referrer == null ? Evidence.weak(STALE) : Evidence.plausible("A live pointer leads into this mapping.");
    }

    private static Evidence ownerless() {
        return Evidence.strong(
                "The pointers fill the buffer from its start. No word points there, as happens when the compiler keeps the owner out of memory.");
    }

    /** A size-class allocator puts its link into the first word of a freed slot, and leaves the rest as it was. */
    private boolean isFreedSlot(Holder holder) {
        long slot = holder.range().start() - wordSize;
        long link = subject.memory().wordOr(slot, -1);
        boolean isDense = holder.words().size() > 1
                && holder.words().get(1).address() - holder.range().start() == wordSize;
        long alignment = Long.lowestOneBit(slot);
        boolean linksToSlot =
                link == 0 || (subject.map().is(link, Area.Use.MAPPING) && link % Math.min(alignment, 64) == 0);
        return isDense && alignment >= 32 && linksToSlot;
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
    private boolean hasSaneFields(Range fields) {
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
        // A freed chunk's link is its own page number when its list ends there.
        boolean isMangledLink = subject.malloc().extent().contains(value << 12);
        return !isMangledLink && Math.abs((int) value) < 1 << 20 && Math.abs(value >> 32) < 1 << 14;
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
