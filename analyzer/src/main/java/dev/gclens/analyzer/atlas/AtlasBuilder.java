package dev.gclens.analyzer.atlas;

import dev.gclens.analyzer.explain.RootList;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.Territory;
import dev.gclens.model.heap.CellSet;
import java.util.List;

/** Draws the maps of one snapshot. No part of the API. */
public final class AtlasBuilder {

    private AtlasBuilder() {}

    /** {@code hidden} has the cells that the program holds only where the collector does not look. */
    public static Atlas of(Subject subject, Reachability reachability, CellSet hidden, List<Finding> findings) {
        Territory territory = reachability.collector().territory();
        return new Atlas(
                new AddressSpace(
                        territory.window(),
                        Regions.of(territory.sections(), RootList.outline(subject, reachability), findings)),
                Tiling.of(reachability, hidden));
    }
}
