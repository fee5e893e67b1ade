package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Shape;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Role;
import dev.gclens.image.Range;
import dev.gclens.image.malloc.MallocHeap;
import java.util.List;
import java.util.Optional;

/** Judges a holder without types, by where its words lie and what lies around them. Density alone proves nothing. */
final class Structure {
    /** This many words in a row are a container; fewer are fields. */
    static final int CONTAINER = 4;

    /** The fields of a record lie within this many bytes of its start. */
    private static final int RECORD = 256;

    private final Subject subject;
    private final Targets targets;
    private final Reach reach;
    private final Paths paths;
    private final RecycledMemory recycled;
    private final int wordSize;

    Structure(Subject subject, Targets targets, Reach reach, Paths paths) {
        this.subject = subject;
        this.targets = targets;
        this.reach = reach;
        this.paths = paths;
        this.recycled = new RecycledMemory(subject, targets);
        this.wordSize = subject.wordSize();
    }

    /** The length that an owner states for the holder, if one does and the words begin where it points. */
    Optional<Shape> shape(Holder holder) {
        return guessedShape(holder).filter(shape -> !isInNoVariable(shape.lengthSlot()));
    }

    /** The gap between a frame's pointer and its loop counter reads as a length of zero. */
    private boolean isInNoVariable(long slot) {
        return subject.types().stackSlot(slot).isPresent()
                && subject.types()
                        .wordAt(slot)
                        .filter(word -> word.object().contains(slot) && word.role() != Role.PADDING)
                        .isEmpty();
    }

    private Optional<Shape> guessedShape(Holder holder) {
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
                    case LEFTOVER -> Evidence.STALE;
                    case RECYCLED -> recycled.of(holder, words);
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

    private Evidence ofRaw(Holder holder, List<Word> words) {
        long start = words.getFirst().address();
        Word referrer = holder.referrer();
        // Only glibc's freed chunks can be told from live ones; with another malloc they are all in here.
        boolean hidesFreedChunks = subject.malloc().allocator() == MallocHeap.Allocator.OTHER;
        if (isFreedSlot(holder)
                || words.stream()
                        .allMatch(word ->
                                word.value() % 4096 == 0 && words.size() > 1 && targets.size(word.value()) < 4096)) {
            return Evidence.STALE;
        }
        if (referrer != null
                && start - referrer.value() <= RECORD
                && (!hidesFreedChunks || recycled.hasSaneFields(new Range(referrer.value(), start)))) {
            return Evidence.strong(
                    "A live pointer leads to where the pointers begin, in memory that starts out as zeros.");
        }
        long lost = words.stream()
                .filter(word -> targets.of(word.value()) == Target.LOST && targets.isExact(word.value()))
                .count();
        boolean intact = words.stream().noneMatch(word -> targets.of(word.value()) == Target.FREE);
        if (hidesFreedChunks) {
            return Evidence.STALE;
        }
        if (words.size() >= Evidence.LONG_RUN && (start % 4096 == 0 || (intact && lost >= Evidence.LONG_RUN))) {
            return referrer == null || start % 4096 == 0
                    ? Evidence.OWNERLESS
                    : Evidence.strong("A live pointer leads into this mapping, and all the targets are intact.");
        }
        return referrer == null ? Evidence.STALE : Evidence.plausible("A live pointer leads into this mapping.");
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
}
