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
import java.util.List;

/** What a collection would free if one object or some words were gone, found by marking again without it. */
record WhatIf(Reachability reachability) {
    Tally withoutCell(int cell) {
        Collector collector = reachability.collector();
        Marker marker = collector.marker();
        // A marked cell is never scanned.
        marker.marks().add(cell);
        CellSet kept = Prediction.of(collector, marker).kept();
        kept.remove(cell);
        return freed(kept);
    }

    Tally withoutWords(Range words) {
        Collector collector = reachability.collector();
        Marker marker = collector.marker();
        int holder = collector.heap().cellAt(words.start());
        if (holder >= 0 && reachability.prediction().kept().contains(holder)) {
            // No word of a cell can be what keeps that cell, so it stays.
            marker.marks().add(holder);
            References references = collector.references();
            for (references.open(holder); references.advance(); ) {
                marker.mark(words.contains(references.slot()) ? -1 : references.target());
            }
        }
        RootSet roots = collector.rootSet().without(new RangeSet(List.of(words)));
        return freed(Prediction.of(collector.with(roots), marker).kept());
    }

    private Tally freed(CellSet kept) {
        return ObjectsAtStake.tally(
                reachability.collector(),
                reachability.prediction().kept().copy().removeAll(kept));
    }
}
