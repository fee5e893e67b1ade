package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Outcome;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.RunningProgram;
import dev.gclens.fixtures.Tools;
import dev.gclens.image.trace.linux.Proc;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A program under {@code run} behaves as it does alone. */
class RunTransparencyTest {
    private static Path program(String name) {
        return Program.of(Program.source("watch/" + name + ".c")).withoutLibgc().build();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "trap '' HUP QUIT PIPE;"})
    void itInheritsExactlyWhatItWouldAlone(String traps, @TempDir Path folder) {
        String script = traps + """
                ulimit -Sn 300; ulimit -Ss 4000; exec 3</dev/null 7</dev/null; echo 0x33 >/proc/$$/coredump_filter
                long=$(printf '%0100000d' 0)
                echo typed | env -i --block-signal=USR1,QUIT PATH="$PATH" a.b=1 'BASH_FUNC_f%%=() { :; }' $'odd=\\xff\\n' LC_ALL=POSIX A=$long B=$long \\
                    "$@" '' 'two words' $'\\xff\\xfe' é @file --help -o '*' --
                """;
        Path program = program("inheritance");

        Outcome alone = Installation.script(script, program).in(folder).run();
        Outcome traced = Installation.script(script, "gclens", "run", "-o", "résumé.json", program)
                .in(folder)
                .run();

        assertThat(alone.output()).contains("argument \\xff\\xfe", "variable a.b=1", "descriptor 7", "input typed");
        assertThat(traced.output().lines())
                .containsExactlyElementsOf(alone.output().lines().toList());
        assertThat(traced.errors()).startsWith(alone.errors() + "gclens: incomplete");
        assertThat(traced.exitCode()).isEqualTo(ExitCode.INCOMPLETE);
    }

    @Test
    void aSignalReachesItOnceWhetherItWasSentToGclensOrToBoth() throws InterruptedException {
        try (RunningProgram run = start(program("signals"))) {
            List<String> ids = List.of(run.awaitLine("ready").split(" "));
            String gclens = ids.getLast();

            send("HUP", List.of(gclens));
            assertThat(run.awaitLine("got")).isEqualTo("1");
            send("INT", ids);
            assertThat(run.awaitLine("got")).isEqualTo("2");

            send("QUIT", List.of(gclens));
            assertThat(run.awaitLine("got")).isEqualTo("3");
            send("USR2", List.of(gclens));
            assertThat(run.awaitLine("got")).isEqualTo("12");
            send("TSTP", ids);
            assertThat(run.awaitLine("got")).isEqualTo("20");
            awaitState(gclens, "T");
            send("CONT", List.of(gclens));
            assertThat(run.awaitLine("got")).isEqualTo("18");
            send("TERM", List.of(gclens));

            Outcome outcome = run.finish();
            assertThat(outcome.output()).isEqualTo("got 15\n");
            assertThat(outcome.errors()).contains("No process used a collector");
        }
    }

    @Test
    void itDoesNotOutliveAKilledGclens() throws InterruptedException {
        try (RunningProgram run = start(program("signals"))) {
            List<String> ids = List.of(run.awaitLine("ready").split(" "));

            send("KILL", List.of(ids.getLast()));

            awaitState(ids.getFirst(), "Z", "");
        }
    }

    @Test
    void aClosedInputStaysClosed() {
        Outcome outcome = Installation.script("gclens run -- sh -c 'test -e /proc/$$/fd/0 || echo closed' <&-")
                .run();
        assertThat(outcome.output()).isEqualTo("closed\n");
    }

    @Test
    void itHasTheTerminal() {
        String command =
                "gclens run -o /dev/null -- sh -c 'test -t 0 -a -t 1 && stty -echo </dev/tty && echo controls it'";

        assertThat(Installation.script("$1 -qc \"$2\" /dev/null", Tools.program("script"), command)
                        .run()
                        .output())
                .contains("controls it");
    }

    @Test
    void guileAndW3mBehaveAsAlone() {
        String guile =
                Tools.program("guile") + " -c '(display (apply + (map (lambda (n) (length (iota n))) (iota 1500))))'";
        String w3m = "yes '<table><tr><td>one<td><b>two</b></table>' | head -300 | $@ " + Tools.program("w3m")
                + " -dump -T text/html";
        for (String script : List.of("$@ " + guile, w3m)) {
            Outcome traced = Installation.script(script, "gclens", "run", "--").run();

            assertThat(traced.output())
                    .isNotEmpty()
                    .isEqualTo(Installation.script(script).output());
            assertThat(traced.errors()).contains("What was checked");
            assertThat(traced.exitCode()).as(traced.errors()).isZero();
        }
    }

    /** Signals that this JVM ignores would be ignored by the program too. */
    private static RunningProgram start(Path program) {
        return Installation.script("exec env --default-signal gclens run -- $1", program)
                .timeout(Duration.ofSeconds(60))
                .start();
    }

    private static void send(String signal, List<String> ids) {
        Command.of("sh", "-c", "kill -" + signal + " " + String.join(" ", ids)).output();
    }

    private static void awaitState(String process, String... states) throws InterruptedException {
        String status = "/proc/" + process + "/status";
        for (int i = 0; i < 2000 && !List.of(states).contains(Proc.field(status, "State")); i++) {
            Thread.sleep(10);
        }
        assertThat(Proc.field(status, "State")).isIn((Object[]) states);
    }
}
