package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.RunningProgram;
import dev.gclens.fixtures.oracle.RandomHeap;
import dev.gclens.fixtures.synthetic.BdwgcLayout;
import dev.gclens.fixtures.synthetic.SyntheticBdwgc;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffCommandTest {
    private final Program listeners = Program.of(Program.source("listeners.c"));

    @TempDir
    Path directory;

    @Test
    void namesTheListThatGrewInOneRunAndGatesOnIt() {
        Path older;
        Path newer;
        // The shell stands between, or this JVM's wait for its child would take the stops that capture waits for.
        try (RunningProgram program =
                Command.of("sh", "-c", "\"$0\" 2000; exit", listeners.build()).start()) {
            program.awaitLine("served");
            older = capture(program, "older");
            program.send("\n");
            program.awaitLine("served");
            newer = capture(program, "newer");
        }

        Invocation failed = Invocation.of("diff", older, newer, "--max-growth", "100K");
        assertThat(failed.exitCode()).isEqualTo(1);
        assertThat(failed.out())
                .startsWith("fail: server->listeners grew by ")
                .containsPattern("\\+4,000 .* server->listeners\n.*\\+2,000 .* struct listener → char\\[]\n")
                .contains("Resident writable memory by owner")
                .doesNotContain("plugins", "halfway");
        assertThat(Invocation.of("diff", newer, older, "--max-growth", "0").exitCode())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource({"-g, server->listeners", "-g0, server->\\+8", "-s, \\w+\\+0x\\w+->\\+8"})
    void namesItAcrossRuns(String flag, String container) {
        Path program = listeners.flags("-O2", flag).build();
        Path older = Dumper.KERNEL.atLine("served", Command.of(program, 1000), directory);
        Path newer = Dumper.KERNEL.atLine("served", Command.of(program, 6000), directory);

        Invocation invocation = Invocation.of("diff", older, newer, "--max-growth", "1M");

        assertThat(invocation.exitCode()).isZero();
        assertThat(invocation.out())
                .containsPattern("^pass: .* through " + container + "\n")
                .containsPattern("\\+10,000 .*  " + container + "\n");
    }

    @Test
    void namesTheArrayOfARecordThatGrew() {
        Path program = Program.of("sessions.c", """
                #include <gc.h>
                #include <stdlib.h>
                struct session { struct session *next; long id; };
                struct server { struct session *buckets[1024], *latest; } *server;
                int main(int count, char **arguments) {
                    GC_INIT();
                    server = GC_NEW(struct server);
                    for (long id = 0; id < atol(arguments[1]); id++) {
                        struct session *session = GC_NEW(struct session);
                        *session = (struct session){server->buckets[id % 1024], id};
                        server->buckets[id % 1024] = session;
                    }
                    abort();
                }
                """).build();
        Path older = Dumper.KERNEL.atCrash(Command.of(program, 2000), directory);
        Path newer = Dumper.KERNEL.atCrash(Command.of(program, 5000), directory);

        assertThat(Invocation.of("diff", older, newer).out()).containsPattern("\\+3,000 .*  server->buckets\\[]\n");
    }

    @Test
    void objectsThatOnlyMovedAreNoGrowth() {
        Path[] cores = new Path[2];
        for (int holder = 0; holder < cores.length; holder++) {
            SyntheticBdwgc gc = new SyntheticBdwgc(BdwgcLayout.V8_2);
            long[] variables = new long[2];
            variables[holder] = gc.object(new long[100]);
            gc.global(variables);
            cores[holder] = gc.write(directory.resolve("core." + holder));
        }

        Invocation invocation = Invocation.of("diff", cores[0], cores[1], "--max-growth", "0");

        assertThat(invocation.exitCode()).isZero();
        assertThat(invocation.out())
                .containsSubsequence(
                        "pass: the reachable heap kept its size", "What grew", "What shrank", "Mapped writable");
    }

    @Test
    void doesNotPassAHeapThatItCannotSeeWhole() {
        Path core = RandomHeap.on(Libgc.SYSTEM)
                .observe(1, directory, RandomHeap.Option.MARK_PROCEDURE, RandomHeap.Option.ONE_THREAD)
                .core();

        Invocation invocation = Invocation.of("diff", core, core, "--max-growth", "1M");

        assertThat(invocation.exitCode()).isEqualTo(3);
        assertThat(invocation.out()).startsWith("incomplete: ").contains("mark procedure");
    }

    @Test
    void saysWhichSnapshotCannotBeUsed() throws IOException {
        Path text = Files.writeString(directory.resolve("notes"), "no core");

        Invocation invocation = Invocation.of("diff", Sample.PATH, text);

        assertThat(invocation.exitCode()).isEqualTo(2);
        assertThat(invocation.err()).contains(text.toString());
    }

    private Path capture(RunningProgram program, String name) {
        Path core = directory.resolve(name + ".core");
        long pid = ProcessHandle.of(program.pid())
                .orElseThrow()
                .children()
                .findFirst()
                .orElseThrow()
                .pid();
        Invocation invocation = Invocation.of("capture", pid, "-o", core);
        assertThat(invocation.exitCode()).as(invocation.err()).isZero();
        return core;
    }
}
