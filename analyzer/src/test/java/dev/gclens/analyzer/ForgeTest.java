package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.RunningProgram;
import dev.gclens.model.NoCollectorException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ForgeTest {
    @TempDir
    Path directory;

    /** A core, and what the program's own leak check gave at that moment. */
    record Dumped(Path core, long leaked) {}

    static Path build(String... flags) {
        return Program.of(Program.source("other-heaps/forge.c"))
                .withoutLibgc()
                .flags("-O0", "-g0", "-s", "-static", "-nostdlib", "-no-pie", "-fno-stack-protector")
                .flags(flags)
                .build();
    }

    static Dumped dump(Path executable, int seed, Path directory) {
        List<Object> words = new ArrayList<>(List.of(executable));
        words.addAll(Collections.nCopies(seed, "x"));
        Path folder = Dumper.newFolder(directory);
        try (RunningProgram program = Dumper.KERNEL.start(Command.of(words), folder)) {
            String line = program.awaitLine("leaked ");
            return new Dumped(Dumper.KERNEL.end(program, folder), Long.parseLong(line.substring(line.length() - 8)));
        }
    }

    @Test
    void aNewBlockInARegisterIsNoLeak() {
        Path core = Dumper.KERNEL.atCrash(Command.of(build("-DIN_REGISTER")), directory);
        CheckResult result = Summaries.check(core);
        assertThat(Summaries.figures(result)).containsEntry("allocations", 3L).containsEntry("leak_check", 64L);
        assertThat(result.findings()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-DADJOINING", "-DAPART"})
    void tellsTheDroppedBlockFromTheOneThatABlockHolds(String layout) throws IOException {
        Path executable = Files.copy(build(layout), directory.resolve("program"));
        Dumped dumped = dump(executable, 0, directory);
        CheckResult result = Summaries.check(dumped.core());
        assertThat(dumped.leaked()).isEqualTo(264);
        assertThat(result.collector().name()).isEqualTo("forge");
        assertThat(result.heap().sizeBytes()).isEqualTo(4 << 20);
        assertThat(Summaries.figures(result))
                .isEqualTo(Map.of("allocations", 4L, "frees", 0L, "heap_live", 312L, "leak_check", 264L));
        assertThat(Summaries.findings(result)).containsExactly("error pointer-free-object 1 200", "error unfreed 1 64");
        assertThat(result.findings()).noneMatch(finding -> finding.fix().contains("GC_"));

        assertThat(result.limits()).isEmpty();

        Files.delete(executable);
        assertThat(Summaries.findings(Summaries.check(dumped.core()))).isEqualTo(Summaries.findings(result));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
    void theFindingsAddUpToItsOwnLeakCheck(int seed) {
        Dumped dumped = dump(build("-DADJOINING"), seed, directory);
        CheckResult result = Summaries.check(dumped.core());
        assertThat(result.collector().collections()).hasValue(1 - seed % 2);
        assertThat(Summaries.figures(result)).containsEntry("leak_check", dumped.leaked());
        assertThat(result.findings().stream()
                        .mapToLong(finding -> finding.stake().bytes())
                        .sum())
                .isPositive()
                .isEqualTo(dumped.leaked());
    }

    @Test
    void reportsABrokenChainAndGivesNoVerdict() {
        CheckResult result =
                Summaries.check(dump(build("-DOVERRUN"), 0, directory).core());
        assertThat(result.verdict()).isEqualTo(Verdict.INCOMPLETE);
        assertThat(result.limits().getFirst().text()).contains("is damaged");
        assertThat(Summaries.figures(result)).doesNotContainKey("leak_check");
    }

    @Test
    void doesNotGuessFromAStateThatNothingConfirms() {
        Path core = dump(build("-DAPART", "-DOVERRUN"), 0, directory).core();
        assertThatThrownBy(() -> Summaries.check(core)).isInstanceOf(NoCollectorException.class);
    }
}
