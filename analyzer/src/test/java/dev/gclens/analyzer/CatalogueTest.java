package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.catalogue.Build;
import dev.gclens.fixtures.catalogue.CorrectProgram;
import dev.gclens.fixtures.catalogue.Fault;
import dev.gclens.fixtures.catalogue.Snippet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each faulty program gets its finding, with the count that the real collector confirms, and each correct one none. */
class CatalogueTest {
    private static final int BUSY_MOMENTS = Integer.parseInt(System.getenv().getOrDefault("GCLENS_MOMENTS", "50"));

    @TempDir
    Path directory;

    static Stream<Arguments> faults() {
        return Arrays.stream(Fault.values())
                .flatMap(fault -> fault.builds().stream().map(build -> Arguments.of(fault, build)));
    }

    static Stream<Arguments> correctPrograms() {
        return Arrays.stream(CorrectProgram.values())
                .flatMap(program -> Build.C.stream().map(build -> Arguments.of(program, build)));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void findsTheFault(Fault fault, Build build) {
        Fault.Confirmed confirmed = fault.dump(build, directory);
        List<Finding> findings = check(confirmed.core()).findings();
        if (fault == Fault.STACK_BUFFER && !build.hasDebugInformation()) {
            assertThat(findings).as("a word in a live frame may be a variable").isEmpty();
            return;
        }
        List<Finding> matching = findings.stream()
                .filter(finding -> finding.cause().label().equals(fault.cause()))
                .toList();
        assertThat(matching).as("%s in %s", summary(findings), confirmed.core()).hasSize(1);
        Finding finding = matching.getFirst();
        assertThat(List.of(finding.rule().label(), finding.severity().label()))
                .as("%s in %s", summary(findings), confirmed.core())
                .containsExactly(fault.rule(), fault.severity(build));
        assertThat(finding.stake().objects()).isBetween((long) confirmed.objects(), (long) confirmed.atStake());
        assertThat(findings)
                .as("%s in %s", summary(findings), confirmed.core())
                .allMatch(other -> other.equals(finding) || other.severity() == Severity.NOTE);
        if (build.hasDebugInformation()) {
            assertThat(finding.holder().name()).as("in %s", confirmed.core()).contains(fault.holder(build));
        }
    }

    @ParameterizedTest
    @MethodSource("faults")
    void passesTheRepairedTwin(Fault fault, Build build) {
        assertSilent(fault.dumpRepaired(build, directory));
    }

    @ParameterizedTest
    @MethodSource("correctPrograms")
    void passesWhatOnlyLooksFaulty(CorrectProgram program, Build build) {
        assertSilent(program.dump(build, directory));
    }

    @Test
    void passesABusyProgramAtAnyMoment() throws IOException {
        for (int moment = 0; moment < BUSY_MOMENTS; moment++) {
            Build build = Build.C.get(moment % Build.C.size());
            Path core = CorrectProgram.dumpBusyAfter(Duration.ofMillis(3L * (moment % 50)), build, directory);
            assertSilent(core);
            Files.delete(core);
        }
    }

    @Test
    void takesNoLoopCounterForACapacity() {
        Path program = Program.of("counter.c", """
                #include <gc.h>
                #include <stdlib.h>
                static void clear_stack(void) { volatile char zeros[256] = {0}; }
                static void fill(void) {
                    void **nodes = malloc(1000 * sizeof *nodes);
                    for (int i = 0; i < 1000; i++) nodes[i] = GC_MALLOC(24);
                    abort();
                }
                int main(void) { GC_INIT(); clear_stack(); fill(); }
                """).build();

        assertThat(findingsAtCrash(program))
                .anyMatch(line -> line.startsWith("error invisible-pointer malloc 1,000 objects"));
    }

    @Test
    void notesNothingBeyondTheEndOfAString() {
        Path program = Program.of("names.c", """
                #include <gc.h>
                #include <stdlib.h>
                #include <string.h>
                char *names[100];
                __attribute__((noipa)) static void fill(void) {
                    for (int i = 0; i < 100; i++) {
                        void **reused = GC_MALLOC_ATOMIC(24);
                        reused[1] = GC_MALLOC(24);
                        names[i] = strcpy((char *)reused, "accept");
                    }
                }
                int main(void) { GC_INIT(); GC_gcollect(); fill(); abort(); }
                """).build();

        assertThat(findingsAtCrash(program)).noneMatch(line -> line.contains("invisible-pointer"));
    }

    @Test
    void takesNoOldRecordsOrHalfFreedOneForAContainer() {
        Path program = Program.of("remains.c", """
                #include <gc.h>
                #include <stdlib.h>
                #include <string.h>
                void **unwritten, **job;
                __attribute__((noipa)) static void fill(void) {
                    unwritten = memset(GC_MALLOC_ATOMIC(232), 0, 232);
                    for (int i = 1; i < 28; i += 4) unwritten[i] = GC_MALLOC(24), unwritten[i + 1] = GC_MALLOC(100);
                    job = malloc(56);
                    job[0] = GC_MALLOC_UNCOLLECTABLE(8);
                    strcpy((char *)&job[1], "median 123456789");
                    for (int i = 4; i < 7; i++) job[i] = GC_MALLOC(24);
                    GC_FREE(job[0]);
                }
                int main(void) { GC_INIT(); GC_gcollect(); fill(); abort(); }
                """).flags("-g0").build();

        assertSilent(Dumper.KERNEL.atCrash(Command.of(program), directory));
    }

    @Test
    void takesNoOldFramesForThreadLocalsInAStaticProgram() {
        Path program = Program.of("reuse.c", """
                #define GC_THREADS
                #include <gc.h>
                #include <stdlib.h>
                #include <unistd.h>
                static void *work(void *unused) { return GC_MALLOC(40) ? NULL : unused; }
                static void *fail(void *unused) { *(volatile int *)8 = 0; return unused; }
                int main(void) {
                    pthread_t thread;
                    GC_INIT();
                    pthread_create(&thread, NULL, work, NULL);
                    pthread_join(thread, NULL);
                #undef pthread_create
                    pthread_create(&thread, NULL, fail, NULL);
                    pause();
                }
                """)
                .with(Libgc.SYSTEM_STATIC)
                .flags("-O2", "-static")
                .build();

        assertSilent(Dumper.KERNEL.atCrash(Command.of(program), directory));
    }

    @Test
    void seesMallocsMemoryBesideAThreadThatALibraryStarted() {
        Path program = Program.of("threads.cpp", """
                #include <cstdlib>
                #include <gc.h>
                #include <thread>
                #include <unistd.h>
                void **nodes;
                int main() {
                  GC_INIT();
                  std::thread(pause).detach();
                  nodes = (void **)calloc(100, sizeof *nodes);
                  for (int i = 0; i < 100; i++) nodes[i] = GC_MALLOC(24);
                  abort();
                }
                """).build();
        assertThat(findingsAtCrash(program)).anyMatch(line -> line.startsWith("error invisible-pointer malloc"));
    }

    @Test
    void judgesAChunkBesideAHeapWithoutACell() {
        Path program = Snippet.build("empty.c", """
                char **cursor;
                int main(void) {
                  GC_INIT();
                  void *large = GC_MALLOC(9000);
                  cursor = calloc(3, sizeof *cursor);
                  cursor[1] = (char *)large + 5;
                  GC_FREE(large);
                  stop();
                }
                """, "-s");
        assertThat(findingsAtCrash(program)).noneMatch(line -> line.startsWith("error"));
    }

    private List<String> findingsAtCrash(Path program) {
        return summary(
                check(Dumper.KERNEL.atCrash(Command.of(program), directory)).findings());
    }

    private static void assertSilent(Path core) {
        CheckResult result = check(core);
        assertThat(result.findings().stream().allMatch(finding -> finding.severity() == Severity.NOTE))
                .as("%s in %s", summary(result.findings()), core)
                .isTrue();
        assertThat(result.verdict()).as("%s in %s", result.limits(), core).isEqualTo(Verdict.PASS);
    }

    private static CheckResult check(Path core) {
        try (Snapshot snapshot = Snapshot.open(core, Options.DEFAULTS)) {
            return snapshot.check();
        }
    }

    private static List<String> summary(List<Finding> findings) {
        return findings.stream()
                .map(finding -> String.join(
                        " ",
                        finding.severity().label(),
                        finding.rule().label(),
                        finding.cause().label(),
                        finding.stake().toString(),
                        finding.holder().name()))
                .toList();
    }
}
