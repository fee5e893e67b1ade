package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Outcome;
import dev.gclens.fixtures.Program;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class RunCommandTest {
    private static final Path SOURCE = Program.source("watch/lifetimes.c");

    private final Path program = Program.of(SOURCE).flags("-g0").build();

    @TempDir
    Path folder;

    @Test
    void theExitCodePutsAnErrorBeforeAFailureAndAFailureBeforeAGap() {
        assertThat(Invocation.of("run", "--", program, "rooted").exitCode()).isEqualTo(0);
        assertThat(Invocation.of("run", "sh", "-c", "$0 hidden; exit 9", program)
                        .exitCode())
                .isEqualTo(1);
        assertThat(Invocation.of("run", "--", folder.resolve("absent")).exitCode())
                .isEqualTo(2);
        assertThat(Invocation.of("run", "--", "true").exitCode()).isEqualTo(3);
        assertThat(Invocation.of("run", "--", program, "unknown").exitCode()).isEqualTo(4);
        assertThat(Invocation.of("run", "--", "false").exitCode()).isEqualTo(4);
    }

    @Test
    void theReportGoesToStandardErrorAndSaysWhatWasChecked() {
        Invocation run = Invocation.of("run", "--", "sh", "-c", "$0 growing 3; exit 9", program);

        assertThat(run.out()).isEmpty();
        assertThat(run.err())
                .startsWith("fail: the command exited with code 9; no findings in lifetimes\n")
                .contains("lifetimes: 4 of 4 collections", "1 at exit", "at collection 4");
    }

    @Test
    void jsonHasTheMomentsAndTheTeardown() {
        Invocation run = Invocation.of("run", "--format", "json", "-o", "-", "--", program, "rooted");

        assertThat(run.out().replaceAll("\\s", ""))
                .contains(
                        "\"verdict\":\"pass\"",
                        "\"exit_code\":0",
                        "\"exit\":1",
                        "\"teardown\":[{\"rule\":\"invisible-pointer\"");
    }

    @Test
    void theKeptDumpShowsTheErrorAndIsPrivate() throws IOException {
        Path core = folder.resolve("first.core");
        assertThat(Invocation.of("run", "--keep-dump", core, "--", program, "rooted")
                        .exitCode())
                .isZero();
        assertThat(folder).isEmptyDirectory();

        Invocation run = Invocation.of("run", "--keep-dump", core, "--", program, "hidden");

        assertThat(run.err()).contains("the core of the first error is in " + core);
        assertThat(Files.getPosixFilePermissions(core)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        Invocation check = Invocation.of("check", core);
        assertThat(check.exitCode()).isEqualTo(1);
        assertThat(check.out()).contains("invisible-pointer: mmap", "holder allocated by");
        String holder = check.out().replaceAll("(?s).*?→ (0x\\w+) +anonymous mapping.*", "$1");
        assertThat(Invocation.of("why", core, holder).out()).contains("Its memory was allocated by");
    }

    @Test
    void noDumpIsKeptOfAnErrorThatUseHasCleared() {
        Path uses = Program.of(Program.source("watch/uses.c")).flags("-s").build();

        Invocation run = Invocation.of("run", "--keep-dump", folder.resolve("core"), "--", uses, "logged");

        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void memoryThatIsKeptFromDumpsIsCheckedAndNotSaved() throws IOException {
        Path core = folder.resolve("core");

        assertThat(Invocation.of("run", "--keep-dump", core, "--", program, "secret")
                        .exitCode())
                .isOne();

        assertThat(Files.readString(core, StandardCharsets.ISO_8859_1))
                .doesNotContain("S".repeat(64))
                .contains("P".repeat(64));
    }

    @Test
    void aBaselineStillMatchesAfterAnUnrelatedEdit() throws IOException {
        Path baseline = folder.resolve("baseline");
        Path edited = Program.of(
                        "lifetimes.c",
                        "char unrelated[5000] = {1};\nint added(void) { return 1; }\n" + Files.readString(SOURCE))
                .flags("-g0")
                .build();

        assertThat(Invocation.of("run", "--write-baseline", baseline, "--", program, "hidden")
                        .exitCode())
                .isZero();

        Invocation run = Invocation.of("run", "--baseline", baseline, "--", edited, "hidden");
        assertThat(run.exitCode()).as(run.err()).isZero();
        assertThat(run.err()).contains("suppressed");
    }

    @Test
    void aBadDestinationIsRefusedBeforeTheProgramRuns() {
        Path sign = folder.resolve("ran");

        assertThat(Invocation.of("run", "--keep-dump", "/dev/null", "touch", sign)
                        .err())
                .contains("not a regular file");
        assertThat(Invocation.of("run", "--keep-dump", program, "touch", sign).err())
                .contains("never replaces");
        assertThat(sign).doesNotExist();
    }

    @Test
    void aFilterThatForbidsPtraceIsNamed() {
        Path filter =
                Program.of(Program.source("watch/no_ptrace.c")).withoutLibgc().build();

        Outcome outcome =
                Installation.script("$1 gclens run -- echo ran", filter).run();

        assertThat(outcome.exitCode()).isEqualTo(2);
        assertThat(outcome.output()).isEmpty();
        assertThat(outcome.errors()).contains("a seccomp filter forbids ptrace").hasLineCount(1);
    }
}
