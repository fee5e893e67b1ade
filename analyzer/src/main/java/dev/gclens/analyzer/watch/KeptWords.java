package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.evidence.HeldWord;
import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.evidence.Targets;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Range;

/**
 * A sample of the words outside the heap that, at one moment, pointed to objects which were properly kept. If the
 * objects are lost later, the program has let go of them, and may be done with those words too.
 */
final class KeptWords {
    private static final int WINDOW_SHIFT = 9;

    private final WordList sample = new WordList();
    private long lastWindow = -1;

    static KeptWords in(Subject subject, Reachability reachability) {
        KeptWords kept = new KeptWords();
        Targets targets = new Targets(subject.collector(), reachability);
        Range heap = subject.collector().territory().sections().bounds();
        for (Area area : subject.map().areas()) {
            if (area.use() == Area.Use.MALLOC || area.use() == Area.Use.MAPPING) {
                subject.memory().forEachWordIn(area.range(), heap, (slot, value) -> {
                    if (slot >>> WINDOW_SHIFT != kept.lastWindow
                            && targets.of(value) == Target.KEPT
                            && reachability.trusted().contains(targets.cell(value))) {
                        kept.add(slot, value);
                    }
                });
            }
        }
        return kept;
    }

    /** In address order. */
    void add(long address, long value) {
        if (address >>> WINDOW_SHIFT != lastWindow) {
            lastWindow = address >>> WINDOW_SHIFT;
            sample.add(address, value);
        }
    }

    boolean includes(HeldWord word) {
        return sample.contains(word.address(), word.value());
    }
}
