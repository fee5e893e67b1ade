package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.RootRange;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Simulation;
import dev.gclens.analyzer.result.Step;
import dev.gclens.image.SnapshotException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            new A 8; new B 8; root A; link A B; new garbage 8             |
            buffer M; new A 10; new B 20; link M A; link A B              | error unmanaged 2 30
            buffer M; new A 10; link M A; root M; gc                      |
            buffer M; new A 10; link M A; root A                          |
            buffer M; new A 10; int M A                                   |
            buffer M; new A 10; new B 99; link M A; link M B; gc          | error unmanaged 2 109
            buffer M; new A 8; link M A; gc; unlink M A                   |
            buffer M; new A 8; link M A; gc; new A 24; link M A           | error unmanaged 2 32
            atomic T 16; root T; new A 40; link T A                       | error pointer-free-object 1 40
            atomic T 16; root T; new A 40; int T A                        |
            atomic T 16; new A 40; link T A                               |
            new A 8; root A; new B 4096; int A B                          | note non-pointer-data 1 4096
            new A 8; root A; new B 4096; int A B; link A B                |
            new A 8; new C 8; root A; root C; new B 64; int A A; int C B  | note non-pointer-data 1 64
            new A 8; root A; new B 0x10000000000; int A B                 | error non-pointer-data 1 1099511627776
            new A 8; root A; new B 4096; interior A B 0xFFF               |
            new A 8; new B 8; link A B; link B A; finalizer A             | error finalizer-cycle 2 16
            new A 8; new B 8; link A B; finalizer A; finalizer B          |
            new A 8; new B 16; link A B; pin A; gc                        | error pinned 2 24
            new A 8; pin A; buffer M; link M A; gc                        |
            """)
    void givesTheFindingsThatOneWouldExpect(String commands, String expected) throws IOException {
        CheckResult result = Summaries.check(script(commands));
        assertThat(String.join("; ", Summaries.findings(result))).isEqualTo(Objects.toString(expected, ""));
        assertThat(result.limits()).isEmpty();
    }

    @Test
    void answersByTheScriptsNames() throws IOException {
        Path script =
                script("new A 8; new B 8; new C 8; root A; link A B; gc; new D 8; new E 8; pin E; buffer M; link M D");
        try (Snapshot snapshot = Snapshot.open(script, Options.DEFAULTS)) {
            assertThat(snapshot.why("B").path())
                    .extracting(Step::detail)
                    .containsExactly("", "A, 8 bytes", "B, 8 bytes");
            assertThat(snapshot.why("C").headline()).contains("once C", "is free");
            assertThat(snapshot.why("D").notes()).first().asString().startsWith("M (");
            assertThat(snapshot.why("D").evidence()).containsExactly(new Evidence("stated", true));
            assertThat(snapshot.why("E").notes()).containsExactly("No root leads to it: only its pin keeps it.");
            assertThat(snapshot.roots()).extracting(RootRange::name).containsExactly("root A", "pinned objects", "M");
            List<String> states = new ArrayList<>();
            snapshot.forEachCell(cell -> states.add(cell.state().label()));
            assertThat(states).containsExactly("reachable", "reachable", "free", "unreachable", "reachable");
        }
    }

    @Test
    void aPointerThatOutlivesACollectionDangles() throws IOException {
        assertThat(Summaries.check(script("buffer M; new A 8; link M A; gc")).findings())
                .extracting(Finding::rule)
                .containsExactly(Rule.DANGLING_POINTER);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            new A 8; new A 8                  | line 2: `A` is still in use
            new A 8; gc; ; root A             | line 4: `A` has been freed
            link A B                          | line 1: `A` does not exist
            new A                             | line 1: this command has the wrong number of words: write `new NAME SIZE`
            new A -8                          | line 1: `-8` is not a number of bytes
            new A 1,024                       | line 1: `1,024` is not a number of bytes
            new A 0x10000000001               | up to 1 TiB
            new A 8; unlink A A               | line 2: `A` has no link to `A`
            new A 8; unroot A                 | line 2: `A` is not a root
            new A 8; interior A A 8           | line 2: the offset lies outside `A`
            buffer M; pin M                   | line 2: `M` is a buffer
            collect                           | line 1: `collect` is not a command
            gc                                | is empty of objects
            """)
    void namesAMistake(String commands, String message) {
        assertThatThrownBy(() -> Summaries.check(script(commands)))
                .isInstanceOf(SnapshotException.class)
                .hasMessageContaining(message);
    }

    @Test
    void readsAScriptHoweverItIsTyped() throws IOException {
        Simulation clean = Simulator.run(script("new A 255; new B 171; root A; gc"));
        String typed = "\ufeff# two objects\r\n\r\n\tnew\tA  0xff # kept\r\nNEW B 0XAb \r\n  root\u00a0A\r\ngc";
        assertThat(Simulator.run(Files.writeString(directory.resolve("typed"), typed)))
                .isEqualTo(clean);
        assertThat(clean.cycles().getFirst().freedBytes()).isEqualTo(171);
    }

    @Test
    void agreesWithTheObviousCollector() throws IOException {
        for (int seed = 0; seed < 100; seed++) {
            ObviousCollector obvious = new ObviousCollector(new Random(seed));
            assertThat(Simulator.run(script(obvious.script())))
                    .as("seed %d", seed)
                    .isEqualTo(obvious.outcome());
        }
    }

    @Test
    void takesALongListAndAnObjectWithManyLinks() throws IOException {
        int count = 100_000;
        StringBuilder text = new StringBuilder("new hub 8; root hub; new n0 16; root n0");
        for (int i = 1; i < count; i++) {
            text.append("; new n" + i + " 16; link n" + (i - 1) + " n" + i + "; link hub n" + i);
        }
        for (int i = count - 1; i > 0; i--) {
            text.append("; unlink hub n" + i);
        }
        Simulation simulation = Simulator.run(script(text + "; gc; unroot n0; gc"));
        assertThat(simulation.cycles().getFirst().marked()).hasSize(count + 1).endsWith("n" + (count - 1));
        assertThat(simulation.heap()).containsExactly("hub");
    }

    private Path script(String commands) throws IOException {
        return Files.writeString(directory.resolve("script"), commands.replace(';', '\n'));
    }
}
