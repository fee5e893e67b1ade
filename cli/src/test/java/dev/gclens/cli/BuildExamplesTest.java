package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Outcome;
import dev.gclens.fixtures.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each example passes as it stands, and fails after the change that its comment suggests. */
class BuildExamplesTest {
    @TempDir
    Path folder;

    @BeforeEach
    void copyExamples() {
        Path examples = Tools.projectRoot().resolve("examples");
        Command.of("cp", "-r", "zig", "make", "cmake", folder).in(examples).output();
    }

    @Test
    void zigBuild() throws IOException {
        Path zig = Tools.zig();
        assertPasses(in("zig", "$1 build check-gc", zig));

        replace("zig/list_test.zig", "= collected;", "= std.heap.page_allocator;");

        Outcome outcome = in("zig", "gclens run -- $1 build test", zig);
        assertThat(outcome.exitCode()).as(outcome.errors()).isEqualTo(1);
        assertThat(outcome.errors()).contains("invisible-pointer: mmap").doesNotContain("the command exited");
    }

    @Test
    void make() throws IOException {
        Path make = Tools.program("make");
        assertPasses(in("make", "$1 check-gc", make));

        replace("make/table_test.c", "GC_MALLOC(", "malloc(");

        Outcome outcome = in("make", "rm table_test; gclens run -- $1 -j2 check", make);
        assertThat(outcome.exitCode()).as(outcome.errors()).isEqualTo(1);
        assertThat(outcome.errors()).contains("invisible-pointer: malloc").doesNotContain("the command exited");
    }

    @Test
    void ctest() throws IOException {
        Path cmake = Tools.program("cmake");
        assertPasses(in("cmake", "$1 -B build && cd build && $1 --build . && ctest --output-on-failure", cmake));

        replace("make/table_test.c", "GC_MALLOC(", "malloc(");

        Outcome outcome = in("cmake/build", "$1 --build . --clean-first && ctest --output-on-failure", cmake);
        assertThat(outcome.output()).contains("invisible-pointer: malloc", "1 tests failed out of 2");
    }

    private Outcome in(String example, String script, Path tool) {
        return Installation.script(script, tool).in(folder.resolve(example)).run();
    }

    private static void assertPasses(Outcome outcome) {
        assertThat(outcome.exitCode()).as(outcome.toString()).isZero();
    }

    private void replace(String file, String correct, String faulty) throws IOException {
        String source = Files.readString(folder.resolve(file));
        assertThat(source).containsOnlyOnce(correct);
        Files.writeString(folder.resolve(file), source.replace(correct, faulty));
    }
}
