package dev.gclens.analyzer.check;

import dev.gclens.analyzer.marking.ObjectsAtStake;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.CollectorSummary.Figure;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.image.Addresses;
import dev.gclens.model.Collector;
import dev.gclens.model.Family;
import dev.gclens.model.Places;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.List;

/** The figures that only Forge's collector, or only a precise one, has. */
record FamilyFigures(Reachability reachability, Collector collector) {
    static List<Figure> of(Reachability reachability) {
        FamilyFigures figures = new FamilyFigures(reachability, reachability.collector());
        return switch (figures.collector.family()) {
            case Family.Forge forge -> figures.of(forge);
            case Family.Precise precise -> figures.of(precise);
            case Family.Bdwgc _, Family.Scripted _ -> List.of();
        };
    }

    private List<Figure> of(Family.Forge forge) {
        List<Figure> figures = new ArrayList<>(List.of(
                new Figure("allocations", forge.allocations(), Quantities.count(forge.allocations())),
                new Figure("frees", forge.frees(), Quantities.count(forge.frees())),
                new Figure(
                        "heap_live",
                        forge.liveBytes(),
                        Quantities.count(forge.liveBytes(), "byte") + " in use, by the collector's count")));
        if (!reachability.prediction().isBlind()) {
            CellSet garbage = collector
                    .heap()
                    .allCells()
                    .removeAll(reachability.prediction().kept());
            long unmarked = ObjectsAtStake.tally(collector, garbage).bytes();
            figures.add(new Figure(
                    "leak_check", unmarked, Quantities.count(unmarked, "byte") + " in used blocks that no root marks"));
        }
        return figures;
    }

    private List<Figure> of(Family.Precise precise) {
        CellSet pinned = collector.census().uncollectable();
        CellSet byPins = reachability.alive().copy().removeAll(reachability.rooted());
        CellSet wild = targetsOf(precise.stated().unmanaged()).retainAll(pinned).retainAll(byPins);
        CellSet extra =
                conservativelyKept(precise).removeAll(reachability.prediction().kept());
        return List.of(
                figure("pinned", pinned, ""),
                figure("pins_only", byPins, " that only pins keep"),
                figure("pinned_wild", wild, " that unmanaged memory points to, pinned and not rooted"),
                figure("conservative", extra, " that a conservative scan would keep as well"));
    }

    private CellSet targetsOf(Places unmanaged) {
        Marker marker = collector.marker();
        unmanaged.all().forEach(region -> marker.markFrom(Root.of(RootKind.UNKNOWN, "", region.range())));
        return marker.marks();
    }

    /** Every word of the stacks, the registers and the objects counts, whatever its type. */
    private CellSet conservativelyKept(Family.Precise precise) {
        Marker marker = collector.marker();
        collector.roots().forEach(marker::markFrom);
        precise.threads().forEach(marker::markFrom);
        collector.census().uncollectable().forEach(marker::mark);
        marker.drain((group, cells) -> {
            for (long left = cells; left != 0; left &= left - 1) {
                marker.markWhole(CellSet.lowest(group, left));
            }
        });
        return marker.marks();
    }

    private Figure figure(String name, CellSet cells, String meaning) {
        Tally tally = ObjectsAtStake.tally(collector, cells);
        int first = cells.next(0);
        String example =
                first < 0 ? "" : ", such as " + Addresses.hex(collector.heap().address(first));
        return new Figure(name, tally.bytes(), tally + meaning + example);
    }
}
