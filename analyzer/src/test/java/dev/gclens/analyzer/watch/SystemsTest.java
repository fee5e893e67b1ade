package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.Tools;
import dev.gclens.fixtures.catalogue.Snippet;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What current kernels, C libraries and builds of the collector do that Debian 12's do not. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SystemsTest {
    private static final String TABLE = """
            #include <sys/mman.h>
            void **table;
            SEPARATE void fill(void) {
                table = mmap(NULL, 1 << 16, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
                for (int i = 0; i < 100; i++) table[i] = GC_MALLOC(32);
            }
            """;

    /** A thread on a stack with a guard as glibc 2.42 makes it. A kernel before 6.13 refuses the advice. */
    private static final String GUARDED = TABLE + """
            #include <stdio.h>
            void *wait_for_ever(void *unused) { puts("ready"); fflush(stdout); for (;;) pause(); }
            int main(int count, char **arguments) {
                GC_INIT();
                char *stack = mmap(NULL, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0);
                if (madvise(stack, 4096, 102)) return 77;
                pthread_attr_t attributes;
                pthread_attr_init(&attributes);
                pthread_attr_setstack(&attributes, stack + 4096, (1 << 20) - 4096);
                fill();
                wipe();
                pthread_create(&(pthread_t){0}, &attributes, wait_for_ever, NULL);
                if (count > 1) pause();
                GC_gcollect();
            }
            """;

    @TempDir
    Path directory;

    @Test
    void aGuardInsideAMappingFailsNoCheck() {
        CheckResult result = Watching.DEFAULT.watch(guarded()).result();

        assertThat(result.limits()).noneMatch(Limit::blocksVerdict);
        assertThat(result.verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void aStackThatGdbHasBlankedIsNoPass() {
        Path core = Dumper.GCORE.atLine("ready", Command.of(guarded(), "wait"), directory);

        try (Snapshot snapshot = Snapshot.open(core, Options.DEFAULTS)) {
            // From gdb 18 the stack is there, and the fault is found.
            assertThat(snapshot.check().verdict() == Verdict.FAIL
                            || snapshot.check().limits().stream()
                                    .anyMatch(limit -> limit.text().contains("only zeros")))
                    .isTrue();
            assertThat(snapshot.check().verdict()).isNotEqualTo(Verdict.PASS);
        }
    }

    @Test
    void aMappingIsARootOnlyWithRedirectedMalloc() {
        String text = TABLE + "int main(void) { GC_INIT(); fill(); wipe(); GC_gcollect(); }";

        assertThat(Watching.DEFAULT
                        .watch(Snippet.of("table.c", text)
                                .with(Libgc.REDIRECT_MALLOC)
                                .build())
                        .result()
                        .verdict())
                .isEqualTo(Verdict.PASS);
        for (Libgc libgc : List.of(Libgc.SMALL_CONFIG, Libgc.SMALL_BLOCKS)) {
            assertThat(Watching.errors(Watching.DEFAULT.watch(
                            Snippet.of("table.c", text).with(libgc).build())))
                    .extracting(Finding::cause)
                    .containsExactly(Cause.MMAP);
        }
    }

    @ParameterizedTest
    @CsvSource({"0, FAIL", "1, PASS"})
    void aWordThatOutlastsItsObjectsFinalizerCounts(int clears, Verdict verdict) {
        Path program = Snippet.build("finalized.c", TABLE + """
                void finalize(void *object, void *slot) { if (CLEARS) *(void **)slot = NULL; }
                SEPARATE void attach(void) { for (int i = 0; i < 100; i++) GC_register_finalizer(table[i], finalize, &table[i], NULL, NULL); }
                int main(void) { GC_INIT(); GC_disable(); fill(); attach(); GC_enable(); wipe(); GC_gcollect(); GC_invoke_finalizers(); }
                """, "-DCLEARS=" + clears);

        assertThat(Watching.DEFAULT.watch(program).result().verdict()).isEqualTo(verdict);
    }

    @Test
    void aCollectorFromBeforeSevenIsRefusedAsSuch() {
        assertThat(Watching.DEFAULT
                        .run(Tools.program("mono-boehm"), "absent.exe")
                        .limits())
                .anyMatch(limit -> limit.blocksVerdict() && limit.text().contains("from before 7.0"));
    }

    /** As the collector's monitor of dirty pages does, from 8.3. */
    @Test
    void aStepWaitsForNoThreadThatServesItsPageFault() {
        Path program = Snippet.build("monitor.c", """
                #include <linux/userfaultfd.h>
                #include <sys/ioctl.h>
                #include <sys/mman.h>
                #include <sys/syscall.h>
                uint64_t *numbers;
                volatile uint64_t *page;
                int faults;
                void *serve(void *unused) {
                    read(faults, &(struct uffd_msg){0}, sizeof(struct uffd_msg));
                    ioctl(faults, UFFDIO_ZEROPAGE, &(struct uffdio_zeropage){{(uintptr_t)page, 4096}});
                    return unused;
                }
                SEPARATE void fill(void) {
                    numbers = malloc(800);
                    for (int i = 0; i < 100; i++) numbers[i] = (uint64_t)GC_MALLOC(40);
                }
                int main(void) {
                    GC_INIT();
                    page = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
                    faults = syscall(SYS_userfaultfd, UFFD_USER_MODE_ONLY);
                    ioctl(faults, UFFDIO_API, &(struct uffdio_api){UFFD_API});
                    ioctl(faults, UFFDIO_REGISTER, &(struct uffdio_register){{(uintptr_t)page, 4096}, UFFDIO_REGISTER_MODE_MISSING});
                    pthread_create(&(pthread_t){0}, NULL, serve, NULL);
                    fill();
                    wipe();
                    GC_gcollect();
                    *page = numbers[99] >> 60;
                }
                """, "-w");

        assertThat(Watching.DEFAULT.watch(program).result().verdict()).isEqualTo(Verdict.PASS);
    }

    private static Path guarded() {
        Path program = Snippet.build("guarded.c", GUARDED);
        Assumptions.assumeTrue(Command.of(program).run().exitCode() != 77, "this kernel makes no guards by madvise");
        return program;
    }
}
