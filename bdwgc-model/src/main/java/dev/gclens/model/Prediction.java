package dev.gclens.model;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.finalization.Finalizer;
import dev.gclens.model.finalization.Ordering;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;

/**
 * What the next full collection keeps.
 *
 * @param kept what it certainly marks
 * @param possible what it may mark besides
 * @param unknowable the part of {@code possible} that hangs on code or memory that the snapshot does not show
 */
public record Prediction(CellSet kept, CellSet possible, CellSet unknowable, List<BlindSpot> blindSpots) {

    /** Marks from all the collector's roots. The marker may have a head start on cells that they certainly reach. */
    public static Prediction of(Collector collector, Marker marker) {
        List<BlindSpot> blindSpots = new ArrayList<>(collector.blindSpots());
        marker.filterBy(null);
        for (Root root : collector.roots()) {
            if (root.certain()) {
                marker.markFrom(root);
            }
        }
        collector.census().internal().forEach(marker::mark);
        collector.census().uncollectable().forEach(marker::mark);
        collector.census().alwaysScanned().forEach(marker::markContents);
        marker.drain();
        List<Finalizer> dying = collector.finalization().dyingThatMayIgnoreSelf(marker.marks());
        Optional<CellSet> withLuck = keptWithLuck(collector, marker, dying);
        collector.finalization().mark(marker, collector.heap());
        CellSet kept = marker.marks().copy();
        withLuck.ifPresent(kept::retainAll);
        CellSet opaque =
                marker.opaqueCells().copy().removeAll(collector.census().listed());

        markFromAll(collector, marker);
        for (Finalizer finalizer : dying) {
            // IGNORE_SELF would scan all of a cell that has a layout.
            if (finalizer.ordering() != Ordering.IGNORE_SELF && collector.heap().scanLength(finalizer.cell()) < 0) {
                marker.markWhole(finalizer.cell());
            }
        }
        if (collector.roots().stream()
                .anyMatch(root ->
                        !root.certain() && collector.territory().bookkeeping().overlaps(root.range()))) {
            // A collector that scans its own mark stack finds there the dead objects that it scans in any case.
            collector.census().alwaysScanned().forEach(marker::mark);
        }
        if (collector.pointers().hasFirstBlockOnlyCells()) {
            // Some builds scan these with a routine that takes pointers beyond any object's first block.
            collector.census().uncollectable().forEach(cell -> markEagerly(collector, marker, cell));
            dying.forEach(finalizer -> markEagerly(collector, marker, finalizer.cell()));
        }
        marker.drain();
        CellSet explained = marker.marks().copy();

        boolean unknownProcedure = !opaque.isEmpty() && !collector.rootSet().opaqueCellsExplained();
        if (collector.rootSet().seenKept() == null
                && (unknownProcedure || collector.rootSet().hook() != 0)) {
            blindSpots.add(unknownCode(unknownProcedure, collector.rootSet().hook()));
            markFromOutside(collector, marker);
        }
        missingRoots(collector, marker).ifPresent(blindSpots::add);
        if (hideRoots(blindSpots)) {
            CellSet all = collector.heap().allCells();
            marker.marks().addAll(all.removeAll(collector.census().dead()));
        }
        CellSet possible = marker.marks().copy().removeAll(kept);
        return new Prediction(kept, possible, possible.copy().removeAll(explained), blindSpots);
    }

    /** Whether an error could hide behind some blind spot. */
    public boolean isBlind() {
        return blindSpots.stream().anyMatch(BlindSpot::hidesErrors);
    }

    /** Whether a root hook or a mark procedure is at work that nobody has explained. */
    public boolean hasUnknownCode() {
        return blindSpots.stream().anyMatch(spot -> spot.effect() == BlindSpot.Effect.UNKNOWN_CODE);
    }

    /** Whether any object could be kept by what is not seen. */
    public boolean lacksRoots() {
        return hideRoots(blindSpots);
    }

    /** More roots can keep less: IGNORE_SELF scans all of a dying cell, and a cell that survives is scanned by its layout. */
    private static Optional<CellSet> keptWithLuck(Collector collector, Marker marker, List<Finalizer> dying) {
        if (dying.stream().allMatch(finalizer -> collector.heap().scanLength(finalizer.cell()) >= 0)) {
            return Optional.empty();
        }
        Marker lucky = marker.fork();
        markFromAll(collector, lucky);
        lucky.drain();
        collector.finalization().mark(lucky, collector.heap());
        return Optional.of(lucky.marks());
    }

    /** A stack is scanned eagerly in more cases than a snapshot shows, such as a full mark stack. */
    private static void markFromAll(Collector collector, Marker marker) {
        collector.roots().forEach(root -> marker.markFrom(root.thread() != null ? root.eager(true) : root));
    }

    private static boolean hideRoots(List<BlindSpot> blindSpots) {
        return blindSpots.stream().anyMatch(spot -> spot.effect() == BlindSpot.Effect.HIDES_ROOTS);
    }

    private static void markEagerly(Collector collector, Marker marker, int cell) {
        if (collector.heap().scanLength(cell) != 0) {
            marker.markFrom(
                    Root.of(RootKind.UNKNOWN, "", collector.heap().range(cell)).eager(true));
        }
    }

    /** The client's code could push any writable memory, and any word of a cell that is kept, even a pointer-free one. */
    private static void markFromOutside(Collector collector, Marker marker) {
        List<Range> own = new ArrayList<>(collector.territory().sections().ranges());
        own.addAll(collector.territory().bookkeeping().ranges());
        own.addAll(collector.territory().variables().ranges());
        RangeSet collectors = new RangeSet(own);
        for (Mapping mapping : collector.memory().mappings()) {
            if (mapping.writable()) {
                Root root = Root.of(RootKind.UNKNOWN, "", mapping.range()).eager(true);
                root.without(collectors).forEach(marker::markFrom);
            }
        }
        marker.scanOpaqueCellsWhole();
        Deque<Integer> unread = new ArrayDeque<>();
        IntConsumer readLater = cell -> {
            if (collector.heap().scanLength(cell) <= 0
                    && !collector.census().listed().contains(cell)) {
                unread.add(cell);
            }
        };
        marker.marks().forEach(readLater);
        do {
            while (!unread.isEmpty()) {
                marker.markWhole(unread.remove());
            }
            marker.drain((group, cells) -> CellSet.forEach(group, cells, readLater));
        } while (!unread.isEmpty());
    }

    private static BlindSpot unknownCode(boolean isProcedure, long hook) {
        String code = isProcedure
                ? "Some objects are scanned by the program's own mark procedure"
                : hook == RootSet.UNSEEN_HOOK
                        ? "Only its executable, given with --exe, could show that the program has no root hook"
                        : "The program has a root hook (GC_set_push_other_roots)";
        return new BlindSpot(
                code + ", which gclens cannot run, so whatever it might keep is `possible`. State the ranges that it"
                        + " pushes with --hook-root START-END, or `--hook-root none`.",
                BlindSpot.Effect.UNKNOWN_CODE);
    }

    /** Memory without bytes reads as zeros, unless its use as a stack or an added root shows that it was written. */
    private static Optional<BlindSpot> missingRoots(Collector collector, Marker marker) {
        Memory memory = collector.memory();
        String lacking = marker.lackedMemory() ? "part of the heap" : "";
        for (Root root : collector.roots()) {
            Range range = root.range();
            boolean written = root.kind() == RootKind.STACK || root.kind() == RootKind.ADDED;
            if (root.certain()
                    && !range.isEmpty()
                    && (!memory.has(range.start(), range.length())
                            || (written && memory.mappingsIn(range).stream().noneMatch(Mapping::hasBytes)))) {
                lacking = "roots at " + range + " (" + root.name() + ")";
            }
        }
        return lacking.isEmpty()
                ? Optional.empty()
                : Optional.of(new BlindSpot(
                        "The snapshot lacks " + lacking + ", so no object can be called unreachable. Take a whole one,"
                                + " after `ulimit -c unlimited` and with the default coredump_filter.",
                        BlindSpot.Effect.HIDES_ROOTS));
    }
}
