package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.model.Collector;
import dev.gclens.model.Prediction;
import dev.gclens.model.finalization.Finalizer;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Location;
import dev.gclens.model.mark.EdgeFilter;
import dev.gclens.model.mark.Marker;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Marks a heap from its roots outwards, holding back the doubtful words, to make its {@link Reachability}. */
final class TrustedMarking {
    private final Subject subject;
    private final Collector collector;
    private final Doubts doubts;
    private final Map<Key, DoubtfulWords> doubtful = new LinkedHashMap<>();
    private final CellSet entries;
    private final Marker trusted;

    private record Key(Suspicion suspicion, String anchor) {}

    TrustedMarking(Subject subject, Doubts doubts) {
        this.subject = subject;
        this.collector = subject.collector();
        this.doubts = doubts;
        this.entries = subject.heap().noCells();
        this.trusted = collector.marker();
        collector.finalization().registered().forEach(finalizer -> entries.add(finalizer.entry()));
        collector.finalization().queued().forEach(finalizer -> entries.add(finalizer.entry()));
    }

    Reachability run() {
        trusted.filterBy(new HoldBack(doubts.suspectCells().copy().addAll(entries)));
        Longs locals = new Longs();
        Longs unnamed = new Longs();
        markRoots(locals, unnamed);
        CellSet global = trusted.marks().copy();
        collector.census().internal().forEach(trusted::mark);
        markAll(locals);
        CellSet anchored = withObjectRoots(trusted.fork());
        markAll(unnamed);
        CellSet rooted = trusted.marks().copy();
        CellSet alive = withObjectRoots(trusted).copy();
        trusted.filterBy(null);
        entries.forEach(trusted::markContents);
        collector.census().alwaysScanned().forEach(trusted::markContents);
        trusted.drain();
        Prediction prediction = predict();
        for (Root root : collector.roots()) {
            if (!root.certain() && root.kind() == RootKind.STATIC_DATA) {
                trusted.markFrom(root);
            }
        }
        trusted.drain();
        CellSet beforeFinalization = trusted.marks().copy();
        collector.finalization().mark(trusted, subject.heap());
        CellSet finalizing = trusted.marks().copy();
        return new Reachability(
                collector,
                anchored,
                alive,
                beforeFinalization,
                finalizing,
                withGuesses(),
                rooted,
                global,
                List.copyOf(doubtful.values()),
                prediction);
    }

    private CellSet withGuesses() {
        for (DoubtfulWords words : doubtful.values()) {
            for (int i = 0; i < words.size() && words.suspicion().proof() == Proof.GUESS; i++) {
                trusted.mark(words.target(i));
            }
        }
        trusted.drain();
        return trusted.marks();
    }

    private void markAll(Longs cells) {
        for (int i = 0; i < cells.size(); i++) {
            trusted.mark((int) cells.get(i));
        }
        trusted.drain();
    }

    /**
     * Marks from the global roots. The targets of the others are listed: as {@code unnamed} for the stack words and
     * registers that no variable is known to be.
     */
    private void markRoots(Longs locals, Longs unnamed) {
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
                    } else if (root.isGlobal()) {
                        trusted.mark(Location.cell(target));
                    } else {
                        locals.add(Location.cell(target));
                    }
                });
            }
        }
        trusted.drain();
    }

    /** Marks from the uncollectable objects and the finalizers' client data, and returns the marks. */
    private CellSet withObjectRoots(Marker marker) {
        collector.census().uncollectable().forEach(marker::mark);
        for (Finalizer finalizer : collector.finalization().registered()) {
            marker.mark(collector.clientData(finalizer));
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
        Key key = new Key(
                suspicion, suspicion.holder().isEmpty() ? subject.names().anchor(word) : "");
        doubtful.computeIfAbsent(key, _ -> new DoubtfulWords(suspicion)).add(word, Location.cell(target), inRoot);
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
