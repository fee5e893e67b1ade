package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
    private static Path cleanCore;

    @TempDir
    Path folder;

    @BeforeAll
    static void dumpACorrectProgram(@TempDir Path scratch) {
        Path program = Program.of("clean.c", """
                #include <gc.h>
                #include <stdlib.h>
                void *volatile kept;
                int main(void) { GC_INIT(); kept = GC_MALLOC_ATOMIC(100000); abort(); }
                """).build();
        cleanCore = Dumper.KERNEL.atCrash(Command.of(program), scratch);
    }

    @Test
    void failsTheSampleAndPassesACorrectProgram() {
        Invocation sample = Invocation.of("check", Sample.PATH);
        assertThat(sample.exitCode()).isEqualTo(1);
        assertThat(sample.out()).startsWith("fail: 1 error").contains(Sample.FINDING);
        Invocation clean = Invocation.of("check", cleanCore);
        assertThat(clean.exitCode()).isZero();
        assertThat(clean.out()).startsWith("pass: ");
    }

    @Test
    void holdsTheBudget() {
        assertThat(Invocation.of("check", cleanCore, "--max-live", "1M").exitCode())
                .isZero();
        assertThat(Invocation.of("check", cleanCore, "--max-live", "64K").exitCode())
                .isEqualTo(1);
    }

    @Test
    void aBaselineAcceptsWhatItRecorded() {
        Path baseline = folder.resolve("gclens.baseline");
        assertThat(Invocation.of("check", Sample.PATH, "--write-baseline", baseline)
                        .exitCode())
                .isZero();
        assertThat(Invocation.of("check", Sample.PATH, "--baseline", baseline).exitCode())
                .isZero();
        assertThat(Invocation.of("check", cleanCore, "--baseline", baseline).out())
                .contains("Unused entries", baseline + ":");
        assertThat(Invocation.of("check", cleanCore, "--baseline", baseline, "-o", baseline)
                        .exitCode())
                .isEqualTo(2);
    }

    @Test
    void aSuppressionShowsItsReason() throws IOException {
        Path file = Files.writeString(folder.resolve("gclens.supp"), "cause=mmap reason=planted\n");
        Invocation invocation = Invocation.of("check", Sample.PATH, "--suppressions", file);
        assertThat(invocation.exitCode()).isZero();
        assertThat(invocation.out()).contains("planted");
    }

    @Test
    void checksAFolderAndDoesNotPassOverADamagedCore() throws IOException {
        Files.copy(cleanCore, folder.resolve("server.1234"));
        Files.writeString(folder.resolve("core.c"), "not a snapshot");
        assertThat(Invocation.of("check", folder).exitCode()).isZero();

        Files.createFile(folder.resolve("core.99"));
        Invocation damaged = Invocation.of("check", folder);
        assertThat(damaged.exitCode()).isEqualTo(2);
        assertThat(damaged.out()).startsWith("incomplete: ").contains("core.99");

        Files.copy(Sample.PATH, folder.resolve("sample.tar.zst"));
        Invocation failing = Invocation.of("check", folder);
        assertThat(failing.exitCode()).isEqualTo(1);
        assertThat(failing.out()).contains("in 2 snapshots");
    }

    @Test
    void saysTheVerdictWhenTheReportsGoToFiles() {
        Invocation invocation =
                Invocation.of("check", Sample.PATH, "-o", folder.resolve("a.xml"), "-o", folder.resolve("a.sarif"));
        assertThat(invocation.out()).isEmpty();
        assertThat(invocation.err()).contains("gclens: fail: 1 error");
        assertThat(folder.resolve("a.xml")).content().contains("failures=\"1\"");
        assertThat(folder.resolve("a.sarif")).content().contains("\"ruleId\": \"invisible-pointer\"");
    }
}
