package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Outcome;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.RunningProgram;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CaptureCommandTest {
    @TempDir
    Path folder;

    private RunningProgram program;
    private String id;

    @BeforeEach
    void start() {
        Path executable =
                Program.of(Program.source("trace/mappings.c")).withoutLibgc().build();
        program = Command.of("sh", "-c", "$0; exit $?", executable).start();
        id = program.awaitLine("process");
        program.awaitLine("ready");
    }

    @AfterEach
    void theProcessGoesOn() {
        assertThat(program.finish().output()).endsWith("went on\n");
    }

    @Test
    void theCoreIsPrivateEvenIfItReplacesAPublicFile() throws IOException {
        Path core = Files.writeString(folder.resolve("core"), "old");

        Invocation capture = Invocation.of("capture", id, "-o", core);

        assertThat(capture.exitCode()).isZero();
        assertThat(capture.err()).contains("was paused for");
        assertThat(Files.size(core)).isGreaterThan(20 << 20);
        assertThat(Files.getPosixFilePermissions(core)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }

    @Test
    void aFailedWriteLeavesNoFile() {
        Outcome outcome = Installation.script("ulimit -f 2000; gclens capture $1 -o core", id)
                .in(folder)
                .run();

        assertThat(outcome.exitCode()).isEqualTo(2);
        assertThat(outcome.errors()).contains("File too large").hasLineCount(1);
        assertThat(folder).isEmptyDirectory();
    }

    /** The signal is sent as soon as the process is seen to be traced, unless gclens is done before that. */
    @ParameterizedTest
    @ValueSource(strings = {"TERM", "KILL"})
    void aKilledCaptureLeavesNoPartialCore(String signal) throws IOException {
        Installation.script("""
                        gclens capture $1 -o core &
                        while kill -0 $! && [[ $(</proc/$1/status) == *TracerPid:?0* ]]; do :; done
                        kill -$2 $!; wait
                        """, id, signal).in(folder).run();

        if (Files.exists(folder.resolve("core"))) {
            assertThat(Files.size(folder.resolve("core"))).isGreaterThan(20 << 20);
        } else if (signal.equals("TERM")) {
            assertThat(folder).isEmptyDirectory();
        }
    }

    @Test
    void anAbsentProcessIsNamed() {
        Invocation capture = Invocation.of("capture", Integer.MAX_VALUE, "-o", folder.resolve("core"));

        assertThat(capture.exitCode()).isEqualTo(2);
        assertThat(capture.err()).contains("there is no process 2147483647");
        assertThat(folder).isEmptyDirectory();
    }
}
