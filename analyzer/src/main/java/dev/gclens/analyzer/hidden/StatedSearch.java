package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.evidence.Targets;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Range;
import dev.gclens.model.Declarations;
import java.util.ArrayList;
import java.util.List;

/** The holders of a heap that a manifest or a script states: its unmanaged memory, and a script's atomic objects. */
final class StatedSearch implements Search {
    private final Subject subject;
    private final Declarations stated;
    private final Targets targets;
    private final List<Holder> found = new ArrayList<>();

    StatedSearch(Subject subject, Declarations stated, Targets targets) {
        this.subject = subject;
        this.stated = stated;
        this.targets = targets;
    }

    @Override
    public void readRoots() {
        stated.unmanaged().all().forEach(region -> read(Cause.UNMANAGED, region.range()));
    }

    /** A manifest's types leave no doubt: a word that they do not list is no reference. */
    @Override
    public void readCell(int cell) {
        if (subject.heap().scanLength(cell) == 0) {
            read(Cause.POINTER_FREE_OBJECT, subject.heap().range(cell));
        }
    }

    @Override
    public List<Holder> finish() {
        List<Holder> holders = List.copyOf(found);
        found.clear();
        return holders;
    }

    private void read(Cause cause, Range range) {
        List<Word> words = new ArrayList<>();
        subject.memory().forEachWord(range, (slot, value) -> {
            Target target = targets.of(value);
            if ((target == Target.LOST || target == Target.FREE)
                    && !subject.isScanned(slot)
                    && !stated.numbers().contains(slot)) {
                words.add(Word.at(slot, value));
            }
        });
        if (!words.isEmpty()) {
            found.add(new Holder(cause, Holder.Fill.STATED, range, words, null));
        }
    }
}
