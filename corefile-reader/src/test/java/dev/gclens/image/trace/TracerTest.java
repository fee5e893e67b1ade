package dev.gclens.image.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Program;
import dev.gclens.image.SnapshotException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class TracerTest {
    private final List<Recorder> recorders = new ArrayList<>();
    private boolean followCalls = true;

    private static Program ordinary() {
        return Program.of(Program.source("trace/ordinary.c")).withoutLibgc();
    }

    private Ending run(Object... words) {
        Invocation invocation =
                new Invocation(Stream.of(words).map(Object::toString).toList());
        return Tracer.run(
                invocation, "a library of interest", process -> new Recorder(process, recorders, followCalls));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "threads",
                "timed-wait",
                "handled-wait",
                "own-traps",
                "job-control",
                "slow-vfork",
                "exit-among-threads",
                "main-ends-first",
                "thread-execs"
            })
    void aProgramDoesWhatItDoesAlone(String scenario) {
        Path program = ordinary().build();
        assertThat(Command.of(program, scenario).run().exitCode()).isZero();
        for (boolean follow : new boolean[] {true, false}) {
            followCalls = follow;
            assertThat(run(program, scenario).exitCode()).isZero();
            assertThat(recorders.getLast().counterAtEnd).isNotNegative();
        }
    }

    @Test
    void everyWriteOfEveryThreadIsReported() {
        run(ordinary().build(), "threads");

        Recorder recorder = recorders.getFirst();
        assertThat(recorder.failures).isEmpty();
        assertThat(recorder.threadsEnded).isEqualTo(8);
        assertThat(recorder.counterAtEnd).isEqualTo(40);
        assumeTrue(hasDebugRegisters(), "this machine has no debug registers");
        assertThat(recorder.writes).isEqualTo(40);
    }

    @Test
    void aProcessIsStillReadAfterItsMainThreadHasEnded() {
        run(ordinary().build(), "main-ends-first");

        assertThat(recorders.getFirst().counterAtEnd).isEqualTo(5);
    }

    @Test
    void anExitIsSeenWithAllItsThreadsAndAnExecIsNoExit() {
        followCalls = false;
        run(ordinary().build(), "exit-among-threads");
        run(ordinary().build(), "thread-execs");

        assertThat(recorders).extracting(recorder -> recorder.threadsAtEnd).containsExactly(3, 0, 1);
    }

    @Test
    void aCrashIsSeenInTheThreadThatCausedIt() {
        Ending ending =
                run("sh", "-c", "ulimit -c 0; exec $0 thread-faults", ordinary().build());

        assertThat(ending).isEqualTo(new Ending(139, "SIGSEGV", 0));
        Recorder recorder = recorders.getFirst();
        assertThat(recorder.fatalSignal.faultAddress()).hasValue(0x1230);
        assertThat(recorder.fatalSignal.threadId()).isNotEqualTo(recorder.process.id());
    }

    @Test
    void onlyDescendantsWithTheLibraryAreObserved() {
        String script = "for i in 1 2 3; do /bin/true; ($0 count); done; $1 count; exit 7";

        Ending ending = run(
                "sh",
                "-c",
                script,
                ordinary().build(),
                ordinary().flags("-static").build());

        assertThat(ending.exitCode()).isEqualTo(7);
        assertThat(recorders).extracting(recorder -> recorder.counterAtEnd).containsExactly(5L, 5L, 5L, 5L);
    }

    @Test
    void aLibraryThatIsLoadedLateIsFound() {
        Path library = ordinary().flags("-shared", "-fPIC").build();
        Path program = Program.of("late.c", """
                        #include <dlfcn.h>
                        #include <unistd.h>
                        int main(int argc, char **argv) {
                            for (int i = 0; i < 500; i++) getppid();
                            return !dlopen(argv[argc - 1], RTLD_NOW);
                        }
                        """).withoutLibgc().build();

        assertThat(run(program, library).exitCode()).isZero();
        assertThat(recorders).singleElement().matches(recorder -> recorder.counterAtEnd == 0);
    }

    @Test
    void aDaemonGoesOnWithoutItsWatchpoints(@TempDir Path folder) throws InterruptedException {
        Path sign = folder.resolve("alive");

        assertThat(run(ordinary().build(), "daemon", sign)).isEqualTo(new Ending(0, "", 1));

        while (!Files.exists(sign)) {
            Thread.sleep(20);
        }
    }

    @Test
    void leakSanitizerCanDoItsOwnTracing() {
        Path program = ordinary().flags("-fsanitize=address").build();

        assertThat(run(program, "threads").exitCode()).isZero();
        assertThat(run("sh", "-c", "$0 count && exit 5", program).exitCode()).isEqualTo(5);
        assertThat(recorders).extracting(recorder -> recorder.counterAtEnd).containsExactly(40L, 5L);
    }

    @Test
    void aProgramThatCannotBeStartedIsNamedWithTheReason(@TempDir Path folder) {
        assertThatThrownBy(() -> run(folder.resolve("absent")))
                .isInstanceOf(SnapshotException.class)
                .hasMessageContaining("absent cannot be started (No such file or directory)");
        assertThatThrownBy(() -> run(folder)).hasMessageContaining("Permission denied");
    }

    /** Asked of a program of its own, so that a fault in the tracer cannot pass for a lack of the machine's. */
    private static boolean hasDebugRegisters() {
        Path probe = Program.of(Program.source("trace/debug-registers.c"))
                .withoutLibgc()
                .build();
        return Command.of(probe).run().exitCode() == 0;
    }
}
