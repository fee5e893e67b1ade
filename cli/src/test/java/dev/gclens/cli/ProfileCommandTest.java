package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.RunningProgram;
import dev.gclens.fixtures.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProfileCommandTest {
    private final Path program = Program.of(Program.source("profile/shares.c")).build();

    @TempDir
    Path folder;

    @Test
    void eachFormatNamesTheSiteWithMostLiveBytes() throws IOException {
        Path pprof = folder.resolve("heap.pprof");
        Path folded = folder.resolve("live.folded");
        Path text = folder.resolve("heap.txt");

        Invocation run = Invocation.of(
                "profile",
                "--overhead",
                90,
                "-o",
                pprof,
                "-o",
                folded,
                "-o",
                text,
                "--",
                "sh",
                "-c",
                "$0 100000 1000 >/dev/null",
                program);

        assertThat(run.exitCode()).isZero();
        assertThat(Files.readAllLines(folded).getFirst()).startsWith("main;keeps_three ");
        assertThat(Files.readString(text))
                .containsPattern("Live\\s+.*\\s+keeps_three\\(\\) at shares.c:\\d+\\s+from main.*\\s+kept by kept");
        assertThat(Command.of(Tools.pprof(), "-top", "-lines", "-nodecount=1", "-sample_index=alloc_space", pprof)
                        .output())
                .containsPattern("keeps_none .*shares.c:\\d+");
    }

    @Test
    void aRunningProcessGoesOnWhetherTheProfileEndsOrIsKilled() throws IOException {
        Path launcher = Tools.projectRoot().resolve("gclens");
        try (RunningProgram shell =
                Command.of("sh", "-c", "$0 80000000 20000 & wait", program).start()) {
            String process = shell.awaitLine("started");
            Path status = Path.of("/proc", process, "status");
            Invocation profile = Invocation.of("profile", "--pid", process, "--seconds", 1);
            assertThat(profile.err()).contains("keeps_none() at shares.c", "allocated before the profile began");

            try (RunningProgram doomed = Command.of(launcher, "profile", "--pid", process, "--seconds", 60)
                    .start()) {
                while (!hasEvents(doomed.pid())) {
                    assertThat(doomed.signal("0")).isTrue();
                }
            }

            assertThat(Invocation.of("profile", "--pid", process, "--seconds", 1)
                            .err())
                    .contains("keeps_none() at shares.c");
            assertThat(Files.readString(status)).containsPattern("State:\\s+[RS]");
        }
    }

    @Test
    void aProgramAndAProcessExcludeEachOther() {
        assertThat(Invocation.of("profile").exitCode()).isEqualTo(2);
        assertThat(Invocation.of("profile", "--pid", 1).err()).contains("both --pid and --seconds");
        assertThat(Invocation.of("profile", "--pid", 1, "--seconds", 1, "--", "true")
                        .exitCode())
                .isEqualTo(2);
    }

    private static boolean hasEvents(long process) {
        return Command.of("ls", "-l", "/proc/" + process + "/fd").run().output().contains("perf_event");
    }
}
