package dev.gclens.analyzer.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.Summaries;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Tools;
import dev.gclens.fixtures.catalogue.Snippet;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Leftovers that take a real process: in a vector register, in a runtime, or that only a very wide heap catches. */
class LeftoversTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"vector, 0", "global, 1"})
    void aCellThatOnlyAVectorRegisterKeepsHoldsNothing(String keeper, int errors) {
        assertThat(errors("""
                void *global;
                GC_word hidden;
                SEPARATE void fill(void) {
                  void **cell = GC_MALLOC_ATOMIC(2000);
                  for (int i = 0; i < 250; i++) cell[i] = GC_MALLOC(24);
                  hidden = ~(GC_word)cell;
                }
                int main(int count, char **arguments) {
                  GC_INIT();
                  GC_gcollect();
                  fill(), wipe();
                  if (arguments[1][0] == 'g') global = (void *)~hidden;
                  __asm__ volatile("mov %0, %%rax; not %%rax; movq %%rax, %%xmm5; xor %%eax, %%eax; ud2" ::"m"(hidden));
                }
                """, keeper)).hasSize(errors);
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1048576, 1"})
    void smallNumbersOverOldAddressesAreNoPointers(String least, int errors) {
        Assumptions.assumeTrue(Dumper.kernelIsAvailable(), "only the kernel writes a sparse core");
        assertThat(errors("""
                #include <sys/mman.h>
                void *counts;
                int main(int count, char **arguments) {
                  GC_INIT();
                  GC_word first = (GC_word)GC_MALLOC(8);
                  GC_expand_hp(9ul << 30);
                  GC_word *words = counts = mmap(0, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
                  for (int i = 0; i < 40; i++) words[i] = ((first >> 32) - 1 << 32) + atol(arguments[1]) + 16 * i;
                  stop();
                }
                """, least)).hasSize(errors);
    }

    @Test
    void aFunctionAfterACallThatNeverReturnsMakesNoArenaAStack() {
        assertThat(errors("""
                #include <sys/mman.h>
                SEPARATE void fail(void) { abort(); }
                SEPARATE void method(void) {}
                void **record;
                SEPARATE void fill(void) {
                  void **arena = mmap(0, 1 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
                  record = arena + 100;
                  record[0] = method;
                  record[1] = GC_MALLOC(16);
                }
                int main(void) { GC_INIT(); fill(); wipe(); fail(); }
                """, "")).extracting(Finding::cause).containsExactly(Cause.MMAP);
    }

    @Test
    void theDigitsOfARuntimesNumberAreData() {
        Command guile = Command.of(Tools.program("guile-2.2"), "-c", """
                (gc)
                (gc-disable)
                (define numbers (map (lambda (i) (+ (ash (object-address (cons i i)) 64) (- (ash 1 64) 1))) (iota 900)))
                (gc-enable)
                (kill (getpid) SIGABRT)""");
        CheckResult result = Summaries.check(Dumper.KERNEL.atCrash(guile, directory));

        assertThat(result.decisions())
                .anyMatch(decision -> decision.evidence().rule().equals("runtime-tag") && decision.holders() > 800);
        assertThat(result.findings()).noneMatch(finding -> finding.severity() != Severity.NOTE);
    }

    private List<Finding> errors(String source, String argument) {
        Path core = Snippet.dump(Snippet.build("leftovers.c", source, "-s", "-O0"), directory, argument);
        return Summaries.check(core).findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .toList();
    }
}
