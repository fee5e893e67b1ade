package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The recipes of docs/zig.md, each with the fault that it mends. */
class ZigRecipesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "Debug, pool, unregistered-thread",
        "Debug, boxes, disguised",
        "Debug, intrusive, malloc",
        "Debug, arena, mmap",
        "ReleaseSmall, intrusive, malloc",
        "ReleaseSmall, arena, mmap"
    })
    void theFaultFailsAndItsTwinPasses(String mode, String recipe, String cause) {
        Path program = Program.of(Program.source("invisible/recipes.zig"))
                .and(Program.source("invisible/gc.zig"))
                .flags("-O", mode)
                .build();

        assertThat(Summaries.check(Dumper.KERNEL.atCrash(Command.of(program, recipe), directory))
                        .findings())
                .filteredOn(finding -> finding.severity() != Severity.NOTE)
                .extracting(finding ->
                        finding.severity().label() + " " + finding.cause().label())
                .containsExactly("error " + cause);
        assertThat(Summaries.check(Dumper.KERNEL.atCrash(Command.of(program, recipe, "repaired"), directory))
                        .verdict())
                .isEqualTo(Verdict.PASS);
    }
}
