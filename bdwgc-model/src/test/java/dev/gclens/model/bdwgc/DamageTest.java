package dev.gclens.model.bdwgc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.oracle.Observation;
import dev.gclens.fixtures.oracle.RandomHeap;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import dev.gclens.model.Agreement;
import dev.gclens.model.Collector;
import dev.gclens.model.Dump;
import dev.gclens.model.ModelOptions;
import dev.gclens.model.NoCollectorException;
import dev.gclens.model.Prediction;
import dev.gclens.model.open.CollectorSearch;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Unusable and damaged input ends in a prediction or in one sentence. GCLENS_MUTATIONS sets how many are tried. */
class DamageTest {
    private static final int MUTATIONS = Integer.parseInt(System.getenv().getOrDefault("GCLENS_MUTATIONS", "300"));
    private static final String ABORTS = "#include <gc/gc.h>\n#include <stdlib.h>\nint main(int n) { %s abort(); }";

    @TempDir
    Path directory;

    @Test
    void refusesAProgramWithoutACollector() {
        assertRefused(crash(Program.of("plain.c", ABORTS.formatted("")).withoutLibgc()), "does not use bdwgc");
    }

    @Test
    void refusesACollectorThatIsNotInitialised() {
        Program program = Program.of("early.c", ABORTS.formatted("if (n > 1) GC_INIT();"));
        assertRefused(crash(program), "had not initialised its collector");
        assertRefused(crash(program.with(Libgc.SYSTEM_STATIC)), "had not initialised its collector");
    }

    @Test
    void refusesALayoutThatDoesNotValidate() {
        String overwrite = "GC_INIT(); GC_word *size = dlsym(0, \"GC_arrays\"); size[0] = size[1] = 12345;";
        assertRefused(
                crash(Program.of("wild.c", "#include <dlfcn.h>\n" + ABORTS.formatted(overwrite))), "cannot be read");
    }

    @Test
    void neverCallsAnObjectUnreachableInACoreThatIsCutShort() throws IOException {
        Assumptions.assumeTrue(Dumper.kernelIsAvailable(), "gdb writes its notes last");
        Observation whole = RandomHeap.on(Libgc.SYSTEM).observe(3, directory, RandomHeap.Option.ONE_THREAD);
        int refusals = 0;
        try (FileChannel file = FileChannel.open(whole.core(), StandardOpenOption.WRITE)) {
            for (long size = file.size() - 4096; size > 0; size -= 4096 + size / 40) {
                file.truncate(size);
                try (Dump dump = Dump.of(whole.core())) {
                    assertThat(Agreement.of(dump.collector(), whole).wrong())
                            .as("cut at %d", size)
                            .noneMatch(cell -> cell.startsWith("missed") && isObject(cell, dump.collector()));
                } catch (SnapshotException refusal) {
                    assertThat(refusal)
                            .isNotInstanceOf(NoCollectorException.class)
                            .hasMessageContaining("whole");
                    refusals++;
                }
            }
        }
        assertThat(refusals).isPositive();
    }

    static List<Libgc> builds() {
        return Stream.concat(
                        Stream.of(Libgc.SYSTEM, Libgc.V7_6, Libgc.I386),
                        Libgc.all().stream().skip(5))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("builds")
    void survivesDamageToItsTables(Libgc libgc) {
        Path core = RandomHeap.on(libgc)
                .observe(1, directory, RandomHeap.Option.ONE_THREAD)
                .core();
        try (Dump sound = Dump.of(core)) {
            TableDamage damage = new TableDamage(sound.collector());
            int predictions = 0;
            for (int seed = 0; seed < MUTATIONS; seed++) {
                ProcessImage image = damage.inflict(new Random(seed));
                boolean predicted = Assertions.assertTimeoutPreemptively(
                        Duration.ofSeconds(30), () -> predicts(image), "seed " + seed);
                predictions += predicted ? 1 : 0;
            }
            assertThat(predictions)
                    .as("damaged heaps that were still analysed")
                    .isBetween(MUTATIONS / 2, MUTATIONS - 1);
        }
    }

    private static boolean predicts(ProcessImage image) {
        try {
            Collector collector =
                    CollectorSearch.find(image, Symbols.of(image), ThreadMemory.of(image), ModelOptions.DEFAULTS);
            return !Prediction.of(collector, collector.marker()).kept().isEmpty();
        } catch (SnapshotException refusal) {
            assertThat(refusal.getMessage()).doesNotContain("\n");
            return false;
        }
    }

    private Path crash(Program program) {
        return Dumper.KERNEL.atCrash(Command.of(program.build()), directory);
    }

    private static void assertRefused(Path core, String cause) {
        assertThatThrownBy(() -> Dump.of(core))
                .isInstanceOf(SnapshotException.class)
                .hasMessageContaining(cause)
                .hasMessageContaining(": take ");
    }

    /** A stale word on a stack that is cut off may revive a cell that is dead. */
    private static boolean isObject(String mistake, Collector collector) {
        return collector.census().isObject(collector.heap().cellAt(Long.decode(mistake.split("[ -]", -1)[1])));
    }
}
