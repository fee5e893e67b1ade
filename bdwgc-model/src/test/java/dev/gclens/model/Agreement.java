package dev.gclens.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.oracle.Observation;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a prediction compares with the real collection, over the cells that are on no free list.
 *
 * @param latecomers the cells whose fate was decided by a word that the probe saw among the roots after the dump
 * @param wrong all other cells that met a fate other than the predicted one
 */
public record Agreement(long cells, long kept, long possible, long latecomers, List<String> wrong) {
    public static final Agreement NONE = new Agreement(0, 0, 0, 0, List.of());

    public static Agreement of(Collector collector, Observation observation) {
        Heap heap = collector.heap();
        CellSet cells = heap.allCells().removeAll(collector.census().listed());
        CellSet kept = heap.noCells();
        observation.kept().forEach((address, size) -> {
            int cell = heap.cellStartingAt(address);
            assertThat(cell < 0 ? 0 : heap.size(cell))
                    .as("the size of the cell at %x", address)
                    .isEqualTo(size);
            kept.add(cell);
        });
        kept.retainAll(cells);
        Prediction prediction = Prediction.of(collector, collector.marker());
        CellSet mistaken = mistakes(collector, prediction, kept);
        Collector informed = withLaterWords(collector, observation);
        CellSet unexplained = mistakes(collector, Prediction.of(informed, informed.marker()), kept)
                .retainAll(mistaken);
        List<String> wrong = new ArrayList<>();
        unexplained.forEach(cell -> wrong.add((kept.contains(cell) ? "missed " : "extra ") + heap.range(cell) + " "
                + heap.kind(cell).name()));
        int possible = prediction.possible().retainAll(cells).size();
        return new Agreement(cells.size(), kept.size(), possible, mistaken.size() - wrong.size(), wrong);
    }

    public Agreement plus(Agreement other) {
        List<String> all = Stream.concat(wrong.stream(), other.wrong.stream()).toList();
        return new Agreement(
                cells + other.cells, kept + other.kept, possible + other.possible, latecomers + other.latecomers, all);
    }

    private static CellSet mistakes(Collector collector, Prediction prediction, CellSet kept) {
        // The collector drops its own records of links whose objects die.
        CellSet extra = prediction
                .kept()
                .copy()
                .removeAll(kept)
                .removeAll(collector.census().internal());
        CellSet missed = kept.copy().removeAll(prediction.kept()).removeAll(prediction.possible());
        return extra.addAll(missed).removeAll(collector.census().listed());
    }

    private static Collector withLaterWords(Collector collector, Observation observation) {
        List<Root> roots = new ArrayList<>();
        ThreadState main = collector.image().threads().getFirst();
        for (long word : observation.laterWords()) {
            Register register = new Register("later", -1, Register.Role.SCRATCH, word);
            roots.add(Root.ofRegister(RootKind.REGISTER, main, register).eager(true));
        }
        return collector.with(collector.rootSet().with(roots));
    }
}
