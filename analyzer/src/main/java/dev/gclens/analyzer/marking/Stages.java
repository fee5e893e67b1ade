package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Progress;
import dev.gclens.model.Census;
import dev.gclens.model.Collector;
import dev.gclens.model.Prediction;
import dev.gclens.model.finalization.Finalizer;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Location;
import dev.gclens.model.mark.EdgeFilter;
import dev.gclens.model.mark.Marker;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The trusted stages of marking, which every analysis starts from, and the prediction that they lead to. */
public final class Stages {
    private static final List<CellState> STATES = List.of(CellState.values());

    private final Subject subject;
    private final Collector collector;
    private final Survey survey;
    private final Doubts doubts;
    private final Map<Key, DoubtfulWords> doubtful = new LinkedHashMap<>();
    private final CellSet entries;
    private final CellSet anchored;
    private final CellSet rooted;
    private final CellSet alive;
    private final Marker trusted;
    private final Prediction prediction;

    private record Key(Suspicion suspicion, String anchor) {}

    public Stages(Subject subject, Progress progress) {
        this.subject = subject;
        this.collector = subject.collector();
        progress.update("reading the heap", 0, 0);
        this.survey = new Survey(subject);
        this.doubts = new Doubts(subject, survey);
        this.entries = subject.heap().noCells();
        collector.finalization().registered().forEach(finalizer -> entries.add(finalizer.entry()));
        collector.finalization().queued().forEach(finalizer -> entries.add(finalizer.entry()));

        progress.update("marking", 0, 0);
        trusted = collector.marker();
        trusted.filterBy(new HoldBack(doubts.suspectCells().copy().addAll(entries)));
        Longs unnamed = markRoots();
        anchored = withObjectRoots(trusted.fork());
        for (int i = 0; i < unnamed.size(); i++) {
            trusted.mark((int) unnamed.get(i));
        }
        trusted.drain();
        rooted = trusted.marks().copy();

        alive = withObjectRoots(trusted).copy();

        trusted.filterBy(null);
        entries.forEach(trusted::markContents);
        collector.census().alwaysScanned().forEach(trusted::markContents);
        trusted.drain();
        prediction = predict();
        for (Root root : collector.roots()) {
            if (!root.certain() && root.kind() == RootKind.STATIC_DATA) {
                trusted.markFrom(root);
            }
        }
        collector.finalization().mark(trusted, subject.heap());
    }

    public Subject subject() {
        return subject;
    }

    public Survey survey() {
        return survey;
    }

    public Doubts doubts() {
        return doubts;
    }

    /** The words that were held back, in the order met. */
    public Collection<DoubtfulWords> doubtful() {
        return doubtful.values();
    }

    /** What trusted words of the roots reach: no uncollectable object or finalizer is a root here. */
    public CellSet rooted() {
        return rooted;
    }

    /** What the program may still use: {@link #rooted}, uncollectable objects and the client data of finalizers. */
    public CellSet alive() {
        return alive;
    }

    /** The part of {@link #alive} that does not hang on a stack word or register that no variable is known to be. */
    public CellSet anchored() {
        return anchored;
    }

    /** A marker of its own that has marked all that is kept for a good reason, finalization included. */
    public Marker afterTrusted() {
        return trusted.fork();
    }

    public Prediction prediction() {
        return prediction;
    }

    /** Those of a group's cells that are in a state, as bits. */
    public long cellsIn(int group, CellState state) {
        Census census = collector.census();
        long listed = census.listed().bits(group);
        long internal = census.internal().bits(group) & ~listed;
        long others = subject.heap().cellsIn(group) & ~listed & ~internal;
        long marked = prediction.kept().bits(group) | prediction.possible().bits(group);
        return switch (state) {
            case REACHABLE -> others & prediction.kept().bits(group);
            case POSSIBLE -> others & prediction.possible().bits(group);
            case UNREACHABLE -> others & ~marked & ~census.dead().bits(group);
            case FREE -> listed | (others & ~marked & census.dead().bits(group));
            case INTERNAL -> internal;
        };
    }

    public CellState state(int cell) {
        for (CellState state : STATES) {
            if ((cellsIn(cell / Heap.GROUP_SIZE, state) & 1L << cell) != 0) {
                return state;
            }
        }
        throw new IllegalArgumentException("no cell has the id " + cell);
    }

    /** The cell that a finalizer's client data refers to, or -1. */
    public int clientData(Finalizer finalizer) {
        return Location.cell(collector.pointers().resolve(subject.memory().wordOr(finalizer.clientDataSlot(), 0)));
    }

    /** Returns the targets of the trusted stack words and registers that no variable is known to be, left unmarked. */
    private Longs markRoots() {
        Longs unnamed = new Longs();
        for (Root root : collector.roots()) {
            if (root.certain() || root.thread() != null) {
                root.forEachWord(subject.memory(), (slot, value) -> {
                    long target = collector.pointers().resolve(root, value);
                    if (target < 0) {
                        return;
                    }
                    Suspicion suspicion = doubts.of(root, slot, target);
                    if (suspicion != null) {
                        holdBack(suspicion, Word.of(root, slot, value), target, true);
                    } else if (root.thread() != null && !doubts.isVariable(root, slot, value)) {
                        unnamed.add(Location.cell(target));
                    } else {
                        trusted.mark(Location.cell(target));
                    }
                });
            }
        }
        collector.census().internal().forEach(trusted::mark);
        trusted.drain();
        return unnamed;
    }

    /** Marks from the uncollectable objects and the finalizers' client data, and returns the marks. */
    private CellSet withObjectRoots(Marker marker) {
        collector.census().uncollectable().forEach(marker::mark);
        for (Finalizer finalizer : collector.finalization().registered()) {
            marker.mark(clientData(finalizer));
        }
        marker.drain();
        return marker.marks();
    }

    /** The collector follows the doubtful words too. Those in roots are met again; those in cells were held back. */
    private Prediction predict() {
        Marker all = trusted.fork();
        for (DoubtfulWords words : doubtful.values()) {
            for (int i = 0; i < words.size(); i++) {
                all.mark(words.isInRoot(i) ? -1 : words.target(i));
            }
        }
        return Prediction.of(collector, all);
    }

    private void holdBack(Suspicion suspicion, Word word, long target, boolean inRoot) {
        Key key = new Key(suspicion, subject.names().anchor(word));
        doubtful.computeIfAbsent(key, absent -> new DoubtfulWords(suspicion, absent.anchor))
                .add(word, Location.cell(target), inRoot);
    }

    /** Holds back the doubtful words, and what finalizers' entries keep apart from each other. */
    private final class HoldBack implements EdgeFilter {
        private final CellSet suspects;

        HoldBack(CellSet suspects) {
            this.suspects = suspects;
        }

        @Override
        public CellSet suspects() {
            return suspects;
        }

        @Override
        public boolean follows(int holder, long slot, long target) {
            if (entries.contains(holder)) {
                return false;
            }
            Suspicion suspicion = doubts.of(holder, slot, target);
            if (suspicion != null) {
                holdBack(suspicion, Word.at(slot, subject.memory().word(slot)), target, false);
            }
            return suspicion == null;
        }
    }
}
