package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.evidence.Targets;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Range;
import dev.gclens.model.heap.CellSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the words of one holder. In a very long one, a word that repeats an earlier word's target puts nothing more at
 * stake, so it is only counted. Memory then grows with the objects, however many slots there are.
 */
final class WordList {
    private static final int LISTED_IN_FULL = 1 << 16;

    private final Targets targets;
    private final List<Word> words = new ArrayList<>(1);
    private @Nullable CellSet seen;
    private long repeats;

    WordList(Targets targets) {
        this.targets = targets;
    }

    void add(long slot, long value) {
        if (words.size() >= LISTED_IN_FULL && isRepeat(value)) {
            repeats++;
        } else if (targets.of(value) != Target.NONE) {
            words.add(Word.at(slot, value));
        }
    }

    List<Word> words() {
        return words;
    }

    Holder holder(Cause cause, Holder.Fill fill, Range range, @Nullable Word referrer) {
        return new Holder(cause, fill, range, words, repeats, referrer);
    }

    private boolean isRepeat(long value) {
        if (value == words.getLast().value()) {
            return true;
        }
        if (seen == null) {
            seen = targets.collector().heap().noCells();
        }
        int cell = targets.cell(value);
        return cell >= 0 && targets.of(value) != Target.NONE && !seen.add(cell);
    }
}
