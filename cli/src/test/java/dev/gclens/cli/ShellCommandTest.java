package dev.gclens.cli;

import static dev.gclens.fixtures.Unchecked.io;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Outcome;
import dev.gclens.fixtures.RunningProgram;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellCommandTest {
    @TempDir
    static Path directory;

    private static Path core;

    @BeforeAll
    static void dump() {
        core = Servers.core(directory);
    }

    @Test
    void leadsFromWhatIsLargeToTheField() {
        Invocation session = Invocation.reading("""
        objects --sort retained --limit 3
        show $1[0]
        why $2->listeners
        """, "shell", core);

        assertThat(session.out())
                .containsPattern(
                        "(?s)struct server.*->listeners: struct listener \\* +4\\d\\d KiB.*is kept.*server: struct server");
        assertThat(session.err()).containsSubsequence("$1[0]", "$2 = 0x", "$3 = 0x");
    }

    @Test
    void whySaysWhatALocalStillKeepsOfWhatShowCredits() {
        assertThat(Invocation.reading("why server\n", "shell", core).out().replaceAll("\\s+", " "))
                .containsPattern(
                        "would be freed without it note: .* no global would lead to a further \\d,\\d{3} objects");
    }

    @Test
    void answersAsTheCommandsDo() {
        for (String line : List.of(
                "analyze",
                "check",
                "roots",
                "objects --type listener --format csv",
                "why server",
                "show server --format json")) {
            List<Object> words = new ArrayList<>(List.of(line.split(" ")));
            words.add(1, core);
            assertThat(Invocation.reading("\uFEFF " + line + "\r\n", "shell", core)
                            .out())
                    .isEqualTo(Invocation.of(words.toArray()).out())
                    .isNotEmpty();
        }
    }

    @Test
    void aBadCommandDoesNotEndIt() {
        Invocation session = Invocation.reading("""
        shwo server
        show nothing
        show $7
        show server --show-contents
        roots -o %s

        # a comment
        show server
        quit
        analyze
        """.formatted(core), "shell", core);

        assertThat(session.exitCode()).isZero();
        assertThat(session.err())
                .containsSubsequence("did you mean show?", "`nothing`", "no result $7", "whole session", "is an input");
        assertThat(session.out()).contains("->plugins").doesNotContain("Largest retainers");
    }

    @Test
    void aTerminalHasCompletionAndHistory() {
        try (RunningProgram terminal = Installation.script(
                        "TERM=xterm script -qc \"stty cols 120 rows 40; gclens shell $1\" /dev/null", core)
                .timeout(Duration.ofSeconds(40))
                .start()) {
            terminal.awaitLine("`help` lists");
            terminal.send("sho\tserve\t->lis\t\r\u0010\robjects --limit 1 --type struct\\ li\t\rquit\r");

            assertThat(terminal.finish().output())
                    .containsSubsequence(
                            "server->listeners at", "$1 = ", "server->listeners at", "$2 = ", "3,500 cells");
        }
    }

    @Test
    void gdbAsksAboutItsProcessAndItsCore() {
        String gdb = "gdb -nx -batch -ex \"source $(dirname $(command -v gclens))/../share/gdb/gclens.py\" ";
        String questions =
                " -ex 'gclens check' -ex 'gclens why server->listeners' -ex 'gclens show *server --limit 2' -ex 'gclens why nothing'";
        Path temporary = io(() -> Files.createDirectory(directory.resolve("tmp")));
        for (String start : List.of("-ex 'break puts' -ex 'run 100' \"$1\"", "\"$1\" \"$2\"")) {
            Outcome outcome = Installation.script(gdb + start + questions, Servers.program(), core)
                    .environment("TMPDIR", temporary)
                    .run();

            assertThat(outcome.output())
                    .as(outcome.errors())
                    .containsSubsequence("pass: ", "is kept", "->listeners", "Fields", "--from 16");
            assertThat(outcome.errors()).contains("No symbol \"nothing\"").doesNotContain("Python");
            assertThat(temporary).isEmptyDirectory();
        }
    }
}
