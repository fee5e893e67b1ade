package dev.gclens.analyzer.explain;

import dev.gclens.analyzer.marking.ObjectsAtStake;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.Collector;
import dev.gclens.model.Prediction;
import dev.gclens.model.RootSet;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import dev.gclens.model.mark.References;
import dev.gclens.model.roots.Root;
import java.util.List;
import java.util.function.IntFunction;

/** What a collection would free if one object or some words were gone, found by marking again without it.
 * The marker skips the cells that are known to be {@code keptWithout} an object.
 */
record WhatIf(Reachability reachability, IntFunction<CellSet> keptWithout) {
    /** The {@code forNow} part is what no global would lead to any more, but a stack or a register does. */
    record Freed(Tally atOnce, Tally forNow) {
        static final Freed NOTHING = new Freed(Tally.NONE, Tally.NONE);

        List<String> notes() {
            return forNow.objects() == 0
                    ? List.of()
                    : List.of("Without it, no global would lead to a further " + forNow
                            + ", which a local or another root keeps for now.");
        }
    }

    Freed withoutCell(int cell) {
        Marker marker = reachability.collector().marker();
        // A marked cell is never scanned.
        marker.marks().add(cell);
        return freed(reachability.collector(), marker, keptWithout.apply(cell), cell);
    }

    Freed withoutWords(Range words) {
        Collector collector = reachability.collector();
        Marker marker = collector.marker();
        CellSet staying = collector.heap().noCells();
        int holder = collector.heap().cellAt(words.start());
        if (holder >= 0 && reachability.prediction().kept().contains(holder)) {
            // No word of a cell can be what keeps that cell, so it stays.
            marker.marks().add(holder);
            staying = keptWithout.apply(holder);
            References references = collector.references();
            for (references.open(holder); references.advance(); ) {
                marker.mark(words.contains(references.slot()) ? -1 : references.target());
            }
        }
        RootSet roots = collector.rootSet().without(new RangeSet(List.of(words)));
        return freed(collector.with(roots), marker, staying, -1);
    }

    private Freed freed(Collector collector, Marker marker, CellSet staying, int gone) {
        // No word of these leads to what is in question, except to its top.
        marker.marks().addAll(staying.copy().retainAll(reachability.global()));
        collector.roots().stream().filter(Root::isGlobal).forEach(marker::markFrom);
        collector.census().uncollectable().forEach(marker::mark);
        marker.drain();
        CellSet lasting = marker.marks().copy();
        staying.removeAll(lasting).forEach(marker::mark);
        CellSet kept = Prediction.of(collector, marker).kept();
        if (gone >= 0) {
            kept.remove(gone);
        }
        return new Freed(
                ObjectsAtStake.tally(
                        collector, reachability.prediction().kept().copy().removeAll(kept)),
                ObjectsAtStake.tally(
                        collector, reachability.global().copy().retainAll(kept).removeAll(lasting)));
    }
}
