package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.catalogue.Snippet;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class CleaningTest {
    private static final int DIRTY_CELL = 1;
    private static final int DIRTY_CHUNK = 2;
    private static final int OWN_FILLING = 8;

    private static Program leftovers() {
        return Program.of(Program.source("watch/leftovers.c")).flags("-g0");
    }

    @ParameterizedTest
    @MethodSource("dev.gclens.fixtures.Libgc#all")
    void freshMemoryHoldsNothingAndStaysUntouched(Libgc libgc) {
        assertThat(Watching.DEFAULT.run(leftovers().with(libgc).build()).exitCode())
                .isZero();
    }

    @Test
    void alsoInAStaticProgramAndWithoutWatchpoints() {
        Path program = leftovers().with(Libgc.SYSTEM_STATIC).flags("-static").build();

        assertThat(Watching.WITHOUT_WATCHPOINTS.run(program).exitCode()).isZero();
    }

    @Test
    void soDoesJemallocsUnlessTheProgramSaysOtherwise() {
        Path program = leftovers().flags("-l:libjemalloc.so.2").build();
        assertThat(Watching.DEFAULT.run(program).exitCode()).isZero();
        assertThat(Watching.DEFAULT
                        .run("env", "MALLOC_CONF=zero:false", program)
                        .exitCode())
                .isEqualTo(DIRTY_CHUNK);
    }

    @Test
    void itCanBeTurnedOff() {
        assertThat(Watching.WITHOUT_CLEANING.run(leftovers().build()).exitCode())
                .isEqualTo(DIRTY_CELL | DIRTY_CHUNK);
    }

    @Test
    void theProgramsOwnSettingsWin() {
        Path program = leftovers().build();

        assertThat(Watching.DEFAULT.run("env", "MALLOC_PERTURB_=165", program).exitCode())
                .isEqualTo(DIRTY_CHUNK | OWN_FILLING);
        assertThat(Watching.DEFAULT
                        .run("env", "GLIBC_TUNABLES=glibc.malloc.tcache_count=7", program)
                        .exitCode())
                .isEqualTo(DIRTY_CHUNK);
    }

    @Test
    void aRecordFromJemallocIsJudgedAsCleaned() {
        Path program = Snippet.build("record.c", """
                struct node *record, *volatile sink;
                SEPARATE void fill(void) {
                  struct node *volatile *old = malloc(4000);
                  old[100] = sink = GC_NEW(struct node);
                  free((void *)old);
                  record = malloc(48);
                  *record = (struct node){1, GC_NEW(struct node)};
                }
                int main(void) {
                  GC_INIT();
                  fill(), wipe(), GC_gcollect();
                }
                """, "-O2", "-s", "-l:libjemalloc.so.2");

        assertThat(Watching.errors(Watching.DEFAULT.watch(program))).hasSize(1);
        assertThat(Watching.errors(Watching.WITHOUT_CLEANING.watch(program))).isEmpty();
    }
}
