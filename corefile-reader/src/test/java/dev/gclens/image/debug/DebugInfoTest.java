package dev.gclens.image.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Tools;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Progress;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.open.Snapshots;
import dev.gclens.image.symbol.Symbols;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DebugInfoTest {
    private static final String PROGRAM = """
            #include <time.h>
            void (*volatile callback)(void);
            __attribute__((noinline)) static int descend(int depth, int in_vdso) {
                if (depth > 0) { volatile int result = descend(depth - 1, in_vdso); return result; }
                if (in_vdso) clock_gettime(CLOCK_MONOTONIC_COARSE, (struct timespec *)8); else callback();
                return callback != 0;
            }
            int main(int count, char **words) { volatile int result = descend(5000, count > 1); return result; }
            """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2 -fno-asynchronous-unwind-tables"})
    void unwindsADeepStackFromACallThroughANullPointer(String flags) {
        assertReachesMain(Command.of(program().flags(flags.split(" ", -1)).build()));
    }

    @Test
    void unwindsOutOfTheVdso() {
        assertReachesMain(Command.of(program().build(), "vdso"));
    }

    @Test
    void readsSplitDwarf() throws IOException {
        Files.writeString(directory.resolve("deep.c"), PROGRAM);
        Command.of(Tools.program("gcc"), "-g", "-gsplit-dwarf", "-o", "deep", "deep.c")
                .in(directory)
                .output();
        assertReachesMain(Command.of(directory.resolve("deep")));
    }

    @Test
    void asksADebuginfodServerOnlyWhenToldTo() throws IOException {
        Path full = program().build();
        Path stripped = directory.resolve("stripped");
        Command.of(Tools.program("objcopy"), "--strip-all", full, stripped).output();
        Path core = Dumper.KERNEL.atCrash(Command.of(stripped), directory);
        String id = ElfFile.open(full, Arena.ofAuto()).orElseThrow().buildId();
        Path server = directory.resolve("server");
        Files.copy(
                full, Files.createDirectories(server.resolve("buildid/" + id)).resolve("debuginfo"));
        Path cache = directory.resolve("cache");
        Function<Boolean, String> globals = allowed -> Command.of(
                        Path.of(System.getProperty("java.home"), "bin", "java"),
                        "-cp",
                        System.getProperty("java.class.path"),
                        ListGlobals.class.getName(),
                        core,
                        allowed)
                .environment("DEBUGINFOD_URLS", "file://" + server)
                .environment("DEBUGINFOD_CACHE_PATH", cache)
                .output();

        assertThat(globals.apply(false)).isEmpty();
        assertThat(cache).doesNotExist();
        assertThat(globals.apply(true)).isEqualTo("callback");
    }

    /** Runs in a JVM of its own, whose environment the test can set. */
    static final class ListGlobals {
        private ListGlobals() {}

        static void main(String[] arguments) {
            ImageOptions options = new ImageOptions(null, null, Boolean.parseBoolean(arguments[1]), Progress.NONE);
            try (ProcessImage image = Snapshots.open(Path.of(arguments[0]), options);
                    DebugInfo debug = DebugInfo.of(image, Symbols.of(image), options)) {
                debug.globals(1000).statics().forEach(variable -> System.out.print(variable.name()));
            }
        }
    }

    private static Program program() {
        return Program.of("deep.c", PROGRAM).withoutLibgc();
    }

    private void assertReachesMain(Command command) {
        try (ProcessImage image = Snapshots.open(Dumper.KERNEL.atCrash(command, directory), ImageOptions.DEFAULTS);
                DebugInfo debug = DebugInfo.of(image, Symbols.of(image), ImageOptions.DEFAULTS)) {
            List<Frame> frames = debug.frames(image.threads().getFirst()).stream()
                    .filter(frame -> frame.file().endsWith("/deep.c"))
                    .toList();
            assertThat(frames.size()).isEqualTo(5002);
            assertThat(frames.getFirst()).extracting("function", "line").containsExactly("descend", 5);
            assertThat(frames.getLast()).extracting("function", "line").containsExactly("main", 8);
            assertThat(frames.get(7).extent().end())
                    .isEqualTo(frames.get(8).extent().start());
        }
    }
}
