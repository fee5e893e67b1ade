package dev.gclens.model.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Tools;
import dev.gclens.fixtures.oracle.Observation;
import dev.gclens.fixtures.oracle.RealProgram;
import dev.gclens.model.Agreement;
import dev.gclens.model.Collector;
import dev.gclens.model.Dump;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real collector judges the prediction for programs that were not written for it. */
class RuntimeProfileTest {
    @TempDir
    Path directory;

    /** The last two columns are a type of object, and how many of them the program's script holds. */
    @ParameterizedTest
    @CsvSource({
        "CRYSTAL, Crystal, String, 60000",
        "GUILE, Guile, struct, 25000",
        "GUILE_2_2, Guile, struct, 25000",
        "ECL, ECL, instance, 19000",
        "NIX, Nix, set, 20000",
        "NEKO, Neko, object, 30000",
        "W3M, '', '', 100000"
    })
    void agreesWithTheCollector(RealProgram program, String runtime, String type, int count) {
        Observation observation = program.observe(directory);
        try (Dump dump = Dump.of(observation.core())) {
            Collector collector = dump.collector();
            Agreement agreement = Agreement.of(collector, observation);
            if (System.getenv("GCLENS_SEEDS") != null) {
                System.out.println(program + ": " + agreement);
            }
            assertThat(collector.vitals().runtime()).isEqualTo(runtime);
            assertThat(dump.prediction().blindSpots()).isEmpty();
            assertThat(agreement.kept()).isGreaterThan(100_000);
            assertThat(agreement.wrong()).hasSizeLessThanOrEqualTo((int) agreement.cells() / 10_000);
            assertThat(agreement.wrong()).noneMatch(cell -> cell.startsWith("missed"));
            assertThat(agreement.possible()).isLessThanOrEqualTo(agreement.cells() / 50);
            List<String> types = new ArrayList<>();
            dump.prediction()
                    .kept()
                    .removeAll(collector.census().listed())
                    .forEach(cell -> types.add(collector.names().type(cell)));
            assertThat(Collections.frequency(types, type)).isBetween(count, count * 3 / 2);
        }
    }

    @Test
    void eclsHookIsKnownEvenIfItsListOfThreadsIsDestroyed() {
        Path wrecker = Program.of("wrecker.c", """
                #define _GNU_SOURCE
                #include <dlfcn.h>
                #include <link.h>
                #include <stdlib.h>
                #include <string.h>
                void *cl_sleep(void *seconds) {
                  Dl_info found;
                  ElfW(Sym) *symbol;
                  dladdr1(dlsym(0, "cl_core"), &found, (void **)&symbol, RTLD_DL_SYMENT);
                  memset(found.dli_saddr, 0, symbol->st_size);
                  abort();
                }
                """)
                .withoutLibgc()
                .flags("-shared", "-fPIC")
                .build();
        Command ecl = Command.of("env", "LD_PRELOAD=" + wrecker, Tools.program("ecl"), "--norc", "--eval", "(sleep 0)");

        try (Dump dump = Dump.of(Dumper.KERNEL.atCrash(ecl, directory))) {
            assertThat(dump.collector().vitals().runtime()).isEqualTo("ECL");
            assertThat(dump.prediction().blindSpots()).isEmpty();
        }
    }
}
