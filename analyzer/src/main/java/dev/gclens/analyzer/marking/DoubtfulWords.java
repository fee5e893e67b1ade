package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Memory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The words under one suspicion, in one kind of place, that the trusted stage held back. */
public final class DoubtfulWords {
    private final Suspicion suspicion;

    private final List<Word> registers = new ArrayList<>();
    private final Longs slots = new Longs();
    private final Longs targets = new Longs();
    private final BitSet inRoots = new BitSet();

    DoubtfulWords(Suspicion suspicion) {
        this.suspicion = suspicion;
    }

    void add(Word word, int target, boolean inRoot) {
        inRoots.set(slots.size(), inRoot);
        if (word.register() != null) {
            registers.add(word);
        }
        slots.add(word.register() == null ? word.address() : -registers.size());
        targets.add(target);
    }

    public Suspicion suspicion() {
        return suspicion;
    }

    public int size() {
        return slots.size();
    }

    public int target(int index) {
        return (int) targets.get(index);
    }

    boolean isInRoot(int index) {
        return inRoots.get(index);
    }

    public Word word(int index, Memory memory) {
        long slot = slots.get(index);
        return slot < 0 ? registers.get((int) -slot - 1) : Word.at(slot, memory.word(slot));
    }
}
