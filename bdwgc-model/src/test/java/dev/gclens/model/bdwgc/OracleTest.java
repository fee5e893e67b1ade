package dev.gclens.model.bdwgc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.oracle.Observation;
import dev.gclens.fixtures.oracle.RandomHeap;
import dev.gclens.fixtures.oracle.RandomHeap.Option;
import dev.gclens.model.Agreement;
import dev.gclens.model.Dump;
import dev.gclens.model.ModelOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The real collector judges the prediction. GCLENS_SEEDS sets how many random heaps each build gets, and prints totals. */
class OracleTest {
    private static final int SEEDS = Integer.parseInt(System.getenv().getOrDefault("GCLENS_SEEDS", "6"));

    @TempDir
    Path directory;

    static List<Libgc> builds() {
        List<Libgc> builds = new ArrayList<>(Libgc.all());
        builds.addAll(List.of(Libgc.I386, Libgc.SMALL_BLOCKS, Libgc.REDIRECT_MALLOC));
        return builds;
    }

    @ParameterizedTest
    @MethodSource("builds")
    void agreesOnRandomHeaps(Libgc libgc) {
        RandomHeap program = RandomHeap.on(libgc);
        judge(
                libgc.name(),
                libgc,
                SEEDS,
                seed -> seed % 3 == 0
                        ? program.observe(seed, directory, Option.ONE_THREAD)
                        : program.observe(seed, directory));
    }

    @ParameterizedTest
    @MethodSource("builds")
    void agreesAtAwkwardMoments(Libgc libgc) {
        RandomHeap program = RandomHeap.on(libgc);
        for (Option moment : List.of(Option.WHILE_MARKING, Option.BEFORE_SWEEPING, Option.IN_CRASH_HANDLER)) {
            judge(
                    libgc + " " + moment,
                    libgc,
                    Math.ceilDiv(SEEDS, 10),
                    seed -> program.observe(seed, directory, moment));
        }
    }

    @Test
    void agreesOnAarch64() {
        for (Libgc libgc : List.of(Libgc.AARCH64, Libgc.AARCH64_64K_PAGES)) {
            RandomHeap program = RandomHeap.on(libgc);
            judge(
                    libgc.name(),
                    libgc,
                    Math.ceilDiv(SEEDS, 3),
                    seed -> program.observe(seed, directory, Option.ONE_THREAD));
        }
    }

    @Test
    void agreesOnAStaticStrippedProgram() {
        RandomHeap program = RandomHeap.staticAndStripped(directory.resolve("program"));
        judge(
                "static and stripped",
                Libgc.SYSTEM_STATIC,
                SEEDS,
                seed -> program.observe(seed, directory, Option.ONE_THREAD));
    }

    @Test
    void agreesOnAStaticStrippedProgramWhoseExecutableIsGone() {
        Path executable = directory.resolve("program");
        // Without the code no ordering is known, and these heaps have a hundred dying objects with finalizers.
        judge("static and stripped, executable gone", Libgc.SYSTEM_STATIC, SEEDS, 0.005, seed -> {
            Observation observation = RandomHeap.staticAndStripped(executable).observe(seed, directory);
            assertThat(executable.toFile().delete()).isTrue();
            return observation;
        });
    }

    @Test
    void callsPossibleWhatAMarkProcedureMightKeep() {
        Observation observation = RandomHeap.on(Libgc.SYSTEM).observe(1, directory, Option.MARK_PROCEDURE);
        try (Dump dump = Dump.of(observation.core())) {
            Agreement agreement = Agreement.of(dump.collector(), observation);
            assertThat(agreement.wrong()).isEmpty();
            assertThat(agreement.possible()).isBetween(1L, agreement.cells() / 4);
        }
    }

    private static void judge(String label, Libgc libgc, int seeds, IntFunction<Observation> observer) {
        judge(label, libgc, seeds, 0.001, observer);
    }

    private static void judge(
            String label, Libgc libgc, int seeds, double possibleShare, IntFunction<Observation> observer) {
        ModelOptions options =
                new ModelOptions(List.of(), List.of(), label.endsWith("gone") ? List.of() : null, libgc.pointerMask());
        Agreement total = Agreement.NONE;
        for (int seed = 1; seed <= seeds; seed++) {
            Observation observation = observer.apply(seed);
            try (Dump dump = Dump.of(observation.core(), options)) {
                Agreement agreement = Agreement.of(dump.collector(), observation);
                assertThat(agreement.wrong()).as("%s, seed %d", label, seed).isEmpty();
                assertThat(agreement.kept()).isGreaterThan(100);
                total = total.plus(agreement);
            }
            assertThat(observation.core().toFile().delete()).isTrue();
        }
        if (System.getenv("GCLENS_SEEDS") != null) {
            System.out.println(label + ", " + seeds + " seeds: " + total);
        }
        // A share holds over many heaps; a single one may have a long chain behind one doubtful word.
        // With REDIRECT_MALLOC the collector scans its own mark stack.
        assertThat((double) total.possible() / total.cells())
                .as("possible cells, %s", label)
                .isLessThan(label.contains("redirect") ? 0.1 : seeds >= 30 ? possibleShare : 0.02);
    }
}
