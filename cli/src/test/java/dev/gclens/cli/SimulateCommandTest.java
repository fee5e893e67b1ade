package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulateCommandTest {
    @Test
    void printsEachCollectionAndThenTheHeap() {
        assertThat(Invocation.of("simulate", example("cycle"))).isEqualTo(new Invocation(0, """
                gc 1
                  marked: list first second
                  freed: nothing (0 bytes)
                gc 2
                  marked: list
                  freed: first second (64 bytes)
                heap: list
                """, ""));
    }

    @Test
    void finalizesOneStepInEachCollection() {
        assertThat(Invocation.of("simulate", example("finalizers")).out().lines())
                .containsSubsequence(
                        "gc 1",
                        "  finalized: stream",
                        "gc 2",
                        "  freed: stream (64 bytes)",
                        "  finalized: file",
                        "gc 3",
                        "  freed: file (32 bytes)",
                        "heap: parent child");
        assertThat(Invocation.of("simulate", example("finalizers"), "--format", "json")
                        .out()
                        .replaceAll("\\s", ""))
                .contains(
                        "\"freed\":[\"stream\"],\"freed_bytes\":64,\"finalized\":[\"file\"]",
                        "\"remaining\":[\"parent\",\"child\"]");
    }

    @Test
    void aScriptIsASnapshot() {
        Invocation check = Invocation.of("check", example("conservative"));
        assertThat(check.exitCode()).isEqualTo(1);
        assertThat(check.out()).contains("[invisible-pointer: unmanaged]", "[false-retention: non-pointer-data]");
        assertThat(Invocation.of("why", example("conservative"), "image").out()).contains("this is not a reference");
    }

    @Test
    void anEmptyFileIsAnEmptyScriptAndNoSnapshot(@TempDir Path directory) throws IOException {
        Path empty = Files.createFile(directory.resolve("empty"));
        assertThat(Invocation.of("simulate", empty)).isEqualTo(new Invocation(0, "heap: empty\n", ""));
        assertThat(Invocation.of("check", empty).exitCode()).isEqualTo(2);
    }

    private static Path example(String name) {
        return Tools.projectRoot().resolve("examples/scripts/" + name + ".heap");
    }
}
