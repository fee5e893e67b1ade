package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.evidence.Targets;
import dev.gclens.analyzer.marking.Disguises;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.mark.Pointers;
import java.util.ArrayList;
import java.util.List;

/** Reads the words of live memory: it follows those that lead outside the heap, and notes those that lead in unseen. */
final class UnscannedWords {
    /** Hidden words further apart than this are taken to be of different structures. */
    private static final long MAX_GAP = 512;

    private final Subject subject;
    private final Pointers pointers;
    private final Disguises disguises;
    private final Targets targets;
    private final Reach reach;
    private final RangeSet sections;
    private final RangeSet weakLinks;
    private final RangeSet bookkeeping;

    UnscannedWords(Subject subject, Targets targets, Reach reach) {
        this.subject = subject;
        this.pointers = subject.collector().pointers();
        this.disguises = new Disguises(subject.collector());
        this.targets = targets;
        this.reach = reach;
        this.sections = subject.collector().territory().sections();
        this.weakLinks = subject.collector().finalization().weakLinks();
        this.bookkeeping = subject.collector().territory().bookkeeping();
    }

    /** Reads memory that the collector does not scan, and says whether any word might be a fault. */
    boolean readUnscanned(Range range, boolean isAlive) {
        return subject.memory().count(range, (slot, value) -> readUnscanned(slot, value, isAlive)) > 0;
    }

    /** Like {@link #readUnscanned}, giving each run of hidden words in which one might be a fault. */
    List<Range> suspectRuns(Range range, boolean isAlive) {
        Runs runs = new Runs();
        subject.memory().forEachWord(range, (slot, value) -> {
            boolean isSuspect = readUnscanned(slot, value, isAlive);
            if (hiddenValue(slot, value) != 0) {
                runs.add(slot, isSuspect);
            }
        });
        runs.endRun();
        return runs.suspects;
    }

    private final class Runs {
        final List<Range> suspects = new ArrayList<>();
        private long start;
        private long end;
        private boolean hasSuspect;

        void add(long slot, boolean isSuspect) {
            if (slot - end > MAX_GAP) {
                endRun();
                start = slot;
            }
            end = slot + subject.wordSize();
            hasSuspect |= isSuspect;
        }

        void endRun() {
            if (hasSuspect) {
                suspects.add(new Range(start, end));
            }
            hasSuspect = false;
        }
    }

    boolean readUnscanned(long slot, long value, boolean isAlive) {
        long hidden = hiddenValue(slot, value);
        if (hidden == 0 && isAlive) {
            reach.follow(slot, value);
        }
        return hidden != 0 && isSuspect(hidden);
    }

    /** The words of a range that point into the heap unseen. */
    WordList hiddenWords(Range range) {
        return hiddenWords(range, (_, _) -> true);
    }

    WordList hiddenWords(Range range, Memory.WordTest isUnscanned) {
        WordList words = new WordList(targets);
        subject.memory().forEachWord(range, (slot, value) -> {
            long hidden = hiddenValue(slot, value);
            if (hidden != 0 && isUnscanned.test(slot, value)) {
                words.add(slot, hidden);
            }
        });
        return words;
    }

    /** Reads a word that the collector does scan. It may still be refused for its offset, its tag or its alignment. */
    void readScanned(long slot, long value, boolean eager, List<Word> refused, List<Word> disguised) {
        if ((eager ? pointers.resolveEagerly(value) : pointers.resolve(value)) >= 0 || weakLinks.contains(slot)) {
            return;
        }
        if (targets.of(value) == Target.LOST) {
            refused.add(Word.at(slot, value));
            return;
        }
        reach.follow(slot, value);
        addIfLost(slot, disguises.untagged(value), disguised);
        // Runtimes shift any number to tag it, an address that is a hash too, so this takes the type of a packed
        // struct.
        if (disguises.unshifted(value) != 0 && subject.types().isInBitFields(slot)) {
            addIfLost(slot, disguises.unshifted(value), disguised);
        }
        // Only words that are not zero are read, so an address that begins with a zero word is met at its second.
        long before = subject.memory().wordOr(slot - subject.wordSize(), -1);
        if (before == 0) {
            addIfMisaligned(slot - subject.wordSize(), 0, value, disguised);
        }
        addIfMisaligned(slot, value, subject.memory().wordOr(slot + subject.wordSize(), 0), disguised);
    }

    boolean isSuspect(long value) {
        Target target = targets.of(value);
        if (target == Target.KEPT) {
            // A cell that was reused for another size leaves old pointers aiming at its middle.
            return value % (2L * subject.wordSize()) == 0 && targets.offset(value) > 0;
        }
        return target != Target.NONE;
    }

    private void addIfMisaligned(long slot, long first, long second, List<Word> disguised) {
        int bytes = disguises.misalignment(first, second);
        if (bytes != 0 && pointers.resolve(second) < 0) {
            addIfLost(slot + bytes, Disguises.across(first, second, bytes), disguised);
        }
    }

    private void addIfLost(long slot, long address, List<Word> words) {
        Target target = address == 0 ? Target.NONE : targets.of(address);
        if (target == Target.LOST || target == Target.STACK_HELD) {
            words.add(Word.at(slot, address));
        }
    }

    /**
     * The heap address that an unscanned word holds, or 0. A registered weak link is meant to be unseen, and so is the
     * unused part of a runtime's stack, which may lie in a malloc chunk.
     */
    private long hiddenValue(long slot, long value) {
        long address = sections.contains(pointers.mask().apply(value)) ? value : disguises.untagged(value);
        return address == 0 || subject.isScanned(slot) || weakLinks.contains(slot) || bookkeeping.contains(slot)
                ? 0
                : address;
    }
}
