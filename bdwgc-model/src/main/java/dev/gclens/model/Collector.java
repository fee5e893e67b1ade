package dev.gclens.model;

import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.model.finalization.Finalization;
import dev.gclens.model.finalization.Finalizer;
import dev.gclens.model.heap.CellLayout;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Location;
import dev.gclens.model.mark.Marker;
import dev.gclens.model.mark.Pointers;
import dev.gclens.model.mark.References;
import dev.gclens.model.roots.Root;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** All that is known of one collector in one snapshot. */
public record Collector(
        ProcessImage image,
        Family family,
        Pointers pointers,
        Census census,
        RootSet rootSet,
        Finalization finalization,
        Territory territory,
        Vitals vitals,
        CellNames names,
        List<BlindSpot> blindSpots) {

    public Heap heap() {
        return pointers.heap();
    }

    public Memory memory() {
        return image.memory();
    }

    public List<Root> roots() {
        return rootSet.roots();
    }

    /** A marker that has marked nothing yet, but what has been seen to be kept. */
    public Marker marker() {
        return markerAfter(Objects.requireNonNullElseGet(rootSet.seenKept(), heap()::noCells));
    }

    /** A marker that takes {@code marked} as done, and leaves that set as it is. */
    public Marker markerAfter(CellSet marked) {
        Marker marker = new Marker(pointers, marked.copy());
        if (rootSet.opaqueCellsExplained()) {
            marker.scanOpaqueCellsWhole();
        }
        return marker;
    }

    /** For a process that has stopped as marking ended. Its marks then show what its own hooks and procedures keep. */
    public Collector atEndOfMarking() {
        return family instanceof Family.Bdwgc bdwgc && (rootSet.hook() != 0 || hasUnknownProcedure())
                ? with(rootSet.seenToKeep(bdwgc.storedMarks()))
                : this;
    }

    private boolean hasUnknownProcedure() {
        return !rootSet.opaqueCellsExplained()
                && IntStream.range(0, heap().groupCount())
                        .anyMatch(group -> heap().scanLength(group * Heap.GROUP_SIZE) < 0
                                && heap().nextSlot(group * Heap.GROUP_SIZE, 0) == CellLayout.OPAQUE);
    }

    /** The cell that a finalizer's client data refers to, or -1. */
    public int clientData(Finalizer finalizer) {
        return Location.cell(pointers.resolve(memory().wordOr(finalizer.clientDataSlot(), 0)));
    }

    /** A reader of the references that {@link #marker} follows. */
    public References references() {
        return new References(pointers, rootSet.opaqueCellsExplained());
    }

    public Collector with(RootSet rootSet) {
        return new Collector(
                image, family, pointers, census, rootSet, finalization, territory, vitals, names, blindSpots);
    }

    public Collector with(BlindSpot blindSpot) {
        List<BlindSpot> more = new ArrayList<>(blindSpots);
        more.add(blindSpot);
        return new Collector(image, family, pointers, census, rootSet, finalization, territory, vitals, names, more);
    }

    public Collector without(BlindSpot blindSpot) {
        List<BlindSpot> fewer = new ArrayList<>(blindSpots);
        fewer.remove(blindSpot);
        return new Collector(image, family, pointers, census, rootSet, finalization, territory, vitals, names, fewer);
    }

    /** With {@code cells} known to be free, because the program keeps free lists of its own. */
    public Collector withFree(CellSet cells) {
        Census fuller = census.withListed(cells);
        return new Collector(
                image, family, pointers, fuller, rootSet, finalization, territory, vitals, names, blindSpots);
    }

    /** With {@code ranges} known to hold no references but those among the roots, as a runtime's stacks do. */
    public Collector withStacks(List<Range> ranges) {
        Territory wider = territory.withStacks(ranges);
        return new Collector(image, family, pointers, census, rootSet, finalization, wider, vitals, names, blindSpots);
    }

    /** As the collector of a known runtime, whose tags give {@code names}. */
    public Collector in(String runtime, CellNames names) {
        Vitals named = vitals.withRuntime(runtime);
        return new Collector(
                image, family, pointers, census, rootSet, finalization, territory, named, names, blindSpots);
    }
}
