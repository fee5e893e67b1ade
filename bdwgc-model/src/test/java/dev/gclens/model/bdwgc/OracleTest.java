package dev.gclens.model.bdwgc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.oracle.Observation;
import dev.gclens.fixtures.oracle.RandomHeap;
import dev.gclens.fixtures.oracle.RandomHeap.Option;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.open.Snapshots;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import dev.gclens.model.Census;
import dev.gclens.model.Collector;
import dev.gclens.model.ModelOptions;
import dev.gclens.model.Prediction;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.open.Collectors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The real collector judges the prediction. GCLENS_SEEDS sets how many random heaps each build gets. */
class OracleTest {
    private static final int SEEDS = Integer.parseInt(System.getenv().getOrDefault("GCLENS_SEEDS", "3"));

    @TempDir
    Path directory;

    static List<Libgc> builds() {
        List<Libgc> builds = new ArrayList<>(Libgc.all());
        builds.add(Libgc.I386);
        return builds;
    }

    @ParameterizedTest
    @MethodSource("builds")
    void agreesOnRandomHeaps(Libgc libgc) throws IOException {
        RandomHeap program = RandomHeap.on(libgc);
        Agreement total = new Agreement(0, 0);
        for (int seed = 1; seed <= SEEDS; seed++) {
            Option[] options = seed % 3 == 0 ? new Option[] {Option.ONE_THREAD} : new Option[0];
            total = total.plus(judge(program.observe(seed, directory, options), libgc, "seed " + seed));
        }
        assertThat(total.possible())
                .as("possible cells of %d", total.cells())
                .isLessThanOrEqualTo(total.cells() / 1000);
    }

    @ParameterizedTest
    @MethodSource("builds")
    void agreesAtAwkwardMoments(Libgc libgc) throws IOException {
        for (Option moment : List.of(Option.WHILE_MARKING, Option.BEFORE_SWEEPING, Option.IN_CRASH_HANDLER)) {
            for (int seed = 1; seed <= Math.max(1, SEEDS / 10); seed++) {
                judge(RandomHeap.on(libgc).observe(seed, directory, moment), libgc, moment + ", seed " + seed);
            }
        }
    }

    @Test
    void agreesOnAarch64() throws IOException {
        for (Libgc libgc : List.of(Libgc.AARCH64, Libgc.AARCH64_64K_PAGES)) {
            for (int seed = 1; seed <= Math.max(2, SEEDS / 10); seed++) {
                judge(RandomHeap.on(libgc).observe(seed, directory, Option.ONE_THREAD), libgc, "seed " + seed);
            }
        }
    }

    @Test
    void agreesOnAStaticStrippedProgramWhoseExecutableIsGone() throws IOException {
        for (int seed = 1; seed <= SEEDS; seed++) {
            Path executable = directory.resolve("program");
            Observation observation = RandomHeap.staticAndStripped(executable).observe(seed, directory);
            Files.delete(executable);
            judge(observation, Libgc.SYSTEM_STATIC, "seed " + seed);
        }
    }

    @Test
    void callsPossibleWhatAMarkProcedureMightKeep() throws IOException {
        Observation observation = RandomHeap.on(Libgc.SYSTEM).observe(1, directory, Option.MARK_PROCEDURE);
        assertThat(judge(observation, Libgc.SYSTEM, "seed 1").possible()).isPositive();
    }

    private record Agreement(long cells, long possible) {
        Agreement plus(Agreement other) {
            return new Agreement(cells + other.cells, possible + other.possible);
        }
    }

    private static Agreement judge(Observation observation, Libgc libgc, String label) throws IOException {
        try (ProcessImage image = Snapshots.open(observation.core(), ImageOptions.DEFAULTS)) {
            ModelOptions options = new ModelOptions(List.of(), List.of(), null, libgc.pointerMask());
            Collector collector = Collectors.find(image, Symbols.of(image), ThreadMemory.of(image), options);
            Prediction prediction = Prediction.of(collector, collector.marker());
            Heap heap = collector.heap();
            Census census = collector.census();
            List<String> wrong = new ArrayList<>();
            CellSet cells = heap.allCells().removeAll(census.listed());
            cells.forEach(cell -> {
                boolean kept = observation.kept().containsKey(heap.address(cell));
                // The collector drops its own records of links whose objects die.
                boolean undecided = prediction.possible().contains(cell)
                        || (!kept && census.internal().contains(cell));
                if (kept != prediction.kept().contains(cell) && !undecided) {
                    wrong.add((kept ? "missed " : "extra ") + heap.range(cell) + " "
                            + heap.kind(cell).name());
                }
            });
            assertThat(wrong).as(label + " in " + observation.core()).isEmpty();
            assertThat(observation.kept())
                    .hasSizeGreaterThan(100)
                    .allSatisfy((address, size) ->
                            assertThat(heap.size(heap.cellStartingAt(address))).isEqualTo(size));
            Files.delete(observation.core());
            return new Agreement(
                    cells.size(),
                    prediction.possible().removeAll(census.listed()).size());
        }
    }
}
