package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.catalogue.Snippet;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each allocator's live memory is told from what it has taken back, in stripped programs. */
class AllocatorsTest {
    private static final String RECORDS = """
            struct handler { int descriptor; void (*callback)(void *); void *data; } **handlers;
            SEPARATE void keep(void) {
                handlers = malloc(100 * sizeof *handlers);
                for (int i = 0; i < 100; i++) *(handlers[i] = malloc(sizeof **handlers)) = (struct handler){i, free, GC_MALLOC(32)};
            }
            void **volatile indices[200], *volatile between[200];
            SEPARATE void keep_and_free(void) {
                for (int i = 0; i < 200; i++) {
                    between[i] = calloc(1, 320);
                    indices[i] = malloc(320);
                    for (int j = 0; j < 40; j++) indices[i][j] = GC_MALLOC(32);
                }
                for (int i = 0; i < 200; i++) free(indices[i]);
            }
            int main(int count, char **arguments) {
                GC_INIT();
                count > 1 ? keep_and_free() : keep();
                stop();
            }
            """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"libjemalloc.so.2", "libmimalloc.so.2"})
    void anotherMalloc(String library) {
        Path program = Snippet.build("records.c", RECORDS, "-O2", "-s", "-l:" + library);

        assertThat(errors(check(program))).singleElement().asString().matches("malloc (99|100)");
        assertThat(check(program, "freed").verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void anUnknownMallocPassesNothingThatIsOpen() {
        CheckResult result = check(Snippet.build("records.c", RECORDS, "-O2", "-s", "-l:libtcmalloc_minimal.so.4"));

        assertThat(result.verdict()).isNotEqualTo(Verdict.PASS);
        assertThat(result.limits()).anyMatch(limit -> limit.text().contains("live and freed chunks look alike"));
    }

    @Test
    void aMappedChunkWhoseSizeLeavesOutTwoWordsIsSeen() {
        Path program = Snippet.build("mapped.c", """
                SEPARATE void leak(void) {
                    size_t *chunk = malloc(10 << 20);
                    if ((chunk[-1] & -8) % 4096 == 0) chunk[-1] -= 16;
                }
                int main(void) { GC_INIT(); leak(); stop(); }
                """, "-w");

        assertThat(check(program).findings())
                .anyMatch(finding ->
                        finding.cause() == Cause.NATIVE && finding.stake().bytes() > 10 << 20);
    }

    @Test
    void aMappedChunkThatDoesNotValidateIsSaid() {
        Path program = Snippet.build("mapped.c", """
                size_t *chunk;
                int main(void) { GC_INIT(); (chunk = malloc(10 << 20))[-1] -= 64; stop(); }
                """, "-w");

        assertThat(check(program).verdict()).isEqualTo(Verdict.INCOMPLETE);
    }

    @ParameterizedTest
    @CsvSource({"smp, array", "smp, records", "debug, array", "debug, records", "arena, array", "arena, records"})
    void whatAZigAllocatorHoldsIsLost(String allocator, String scenario) {
        assertThat(errors(check(zig(), allocator, scenario)))
                .singleElement()
                .asString()
                .matches("mmap (99|100)");
    }

    @ParameterizedTest
    @CsvSource({"smp, freed", "smp, reused", "debug, freed", "debug, reused", "arena, reset"})
    void whatItHasTakenBackIsNot(String allocator, String scenario) {
        assertThat(check(zig(), allocator, scenario).verdict()).isEqualTo(Verdict.PASS);
    }

    private static Path zig() {
        return Program.of(Program.source("invisible/allocators.zig"))
                .flags("-OReleaseFast", "-fstrip")
                .build();
    }

    private CheckResult check(Path program, String... arguments) {
        try (Snapshot snapshot = Snapshot.open(Snippet.dump(program, directory, arguments), Options.DEFAULTS)) {
            return snapshot.check();
        }
    }

    private static List<String> errors(CheckResult result) {
        return result.findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .map(finding -> finding.cause().label() + " " + finding.stake().objects())
                .toList();
    }
}
