package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.evidence.Targets;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.model.heap.CellSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the words of one holder. In a very long one, a word that repeats an earlier word's target puts nothing more at
 * stake, so it is only counted. Memory then grows with the objects, however many slots there are.
 */
final class WordList {
    private static final int LISTED_IN_FULL = 1 << 16;
    private static final int MAX_NEIGHBOURS = 15;

    /** Records with more forms than this have data that varies, and no flag that could be told from it. */
    private static final int MAX_FORMS = 16;

    private final Targets targets;
    private final List<Word> words = new ArrayList<>(1);
    private final Map<Long, CellSet> seenBySlotForm = new HashMap<>(0);
    private long lastSlot;
    private long repeats;

    WordList(Targets targets) {
        this.targets = targets;
    }

    void add(long slot, long value) {
        if (words.size() >= LISTED_IN_FULL && isRepeat(slot, value)) {
            repeats++;
        } else if (targets.of(value) != Target.NONE) {
            words.add(Word.at(slot, value));
        }
        lastSlot = slot;
    }

    List<Word> words() {
        return words;
    }

    long repeats() {
        return repeats;
    }

    Holder holder(Cause cause, Holder.Fill fill, Range range, @Nullable Word referrer) {
        return new Holder(cause, fill, range, words, repeats, referrer);
    }

    private boolean isRepeat(long slot, long value) {
        boolean isElement = slot - lastSlot == targets.collector().memory().wordSize();
        if (isElement && value == words.getLast().value()) {
            return true;
        }
        int cell = targets.cell(value);
        long form = formAround(slot);
        return cell >= 0
                && targets.of(value) != Target.NONE
                && !seenBySlotForm
                        .computeIfAbsent(
                                seenBySlotForm.size() < MAX_FORMS || seenBySlotForm.containsKey(form) ? form : 0,
                                _ -> targets.collector().heap().noCells())
                        .add(cell);
    }

    /** Which of a record's other words are zero or negative. A word in a released slot stands for none in a live one. */
    private long formAround(long slot) {
        Memory memory = targets.collector().memory();
        long reach = Math.min(slot - lastSlot - memory.wordSize(), (long) MAX_NEIGHBOURS * memory.wordSize());
        long form = 0;
        for (long at = slot - reach; at <= slot + reach; at += memory.wordSize()) {
            long word = at == slot ? 0 : memory.wordOr(at, 0);
            form = form << 2 | ((word & 0xFF) == 0 ? 0 : (int) word < 0 ? 1 : 2);
        }
        return form;
    }
}
