package dev.gclens.analyzer.types;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Tools;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.Progress;
import dev.gclens.image.debug.dwarf.DwarfProcess;
import dev.gclens.image.debug.dwarf.TypeEntry;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.Section;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where debug information is found, and what is left when it is absent, damaged or cannot be read. */
class DebugFilesTest {
    private static final String WORD = "server->clients[2]->context";

    @TempDir
    Path directory;

    private final Path original = Dumped.server("-O0").build();

    @ParameterizedTest
    @ValueSource(strings = {"-Wl,--build-id", "-Wl,--build-id=none"})
    void followsADebugLinkButRefusesAnotherBuildsFile(String flag) {
        Path debugFile = directory.resolve("server.debug");
        Path core = Dumped.core(split(Dumped.server(flag).build(), debugFile), directory);
        assertNamed(core, ImageOptions.DEFAULTS);

        objcopy("--only-keep-debug", Dumped.server("-O1", flag).build(), debugFile);
        assertUnnamed(core, ImageOptions.DEFAULTS, debugFile + " is from another build");
    }

    @Test
    void looksInTheSysrootsFolderOfBuildIds() throws IOException {
        Path debugFile = directory.resolve("server.debug");
        Path core = Dumped.core(split(original, debugFile), directory);
        String id = ElfFile.open(original, Arena.ofAuto()).orElseThrow().buildId();
        Path sysroot = directory.resolve("root");
        Path folder = Files.createDirectories(sysroot.resolve("usr/lib/debug/.build-id/" + id.substring(0, 2)));
        Files.move(debugFile, folder.resolve(id.substring(2) + ".debug"));

        assertNamed(core, new ImageOptions(null, sysroot, false, Progress.NONE));
    }

    @Test
    void noChildStartsWithoutDebugInformationOrAQuestion() {
        Path stripped = Dumped.program("server.c")
                .and(Program.source("names/library.c"))
                .flags("-g0")
                .build();
        try (Dumped bare = Dumped.of(stripped, directory);
                Dumped unasked = Dumped.of(original, directory)) {
            Set<ProcessHandle> before = children();
            bare.debug.prefetch();
            assertThat(bare.types.wordAt(bare.address(WORD))).isEmpty();
            assertThat(bare.types.stackSlot(bare.address("local"))).isEmpty();
            assertThat(bare.types.typeCells(5, _ -> 0).typeOf(4)).isZero();
            assertThat(bare.types.advice().orElseThrow()).contains("build server with debug information (-g)");
            assertThat(unasked.debug.isAvailable()).isTrue();
            assertThat(children()).isSubsetOf(before);
        }
    }

    @Test
    void withoutLibdwTheAdviceIsToInstallIt() {
        withProperty(DwarfProcess.LIBRARY, directory.resolve("libdw.so.1").toString(), () -> {
            assertUnnamed(Dumped.core(original, directory), ImageOptions.DEFAULTS, "install elfutils' libdw");
        });
    }

    @Test
    void aCrashOfTheChildCostsOnlyTheNames() {
        try (Dumped dumped = Dumped.of(original, directory)) {
            Set<ProcessHandle> before = children();
            assertThat(dumped.debug.frames(dumped.image.threads().getLast())).isNotEmpty();
            ProcessHandle child = children().stream()
                    .filter(found -> !before.contains(found))
                    .findAny()
                    .orElseThrow();
            Command.of("sh", "-c", "kill -SEGV " + child.pid()).output();
            child.onExit().join();

            assertThat(dumped.debug.globals(1000).statics()).isEmpty();
            assertThat(dumped.types.wordAt(dumped.address(WORD))).isEmpty();
            assertThat(dumped.types.advice().orElseThrow()).startsWith("libdw failed on ");
        }
    }

    @Test
    void aHangOfLibdwCostsOnlyTheNames() {
        Path debugFile = directory.resolve("server.debug");
        try (Dumped dumped = Dumped.of(split(original, debugFile), directory)) {
            assertThat(dumped.debug.isAvailable()).isTrue();
            // Opening a pipe that has no writer blocks for ever.
            Command.of("rm", debugFile).output();
            Command.of("mkfifo", debugFile).output();
            withProperty(DwarfProcess.PATIENCE, "1", () -> {
                assertThat(dumped.types.wordAt(dumped.address(WORD))).isEmpty();
                assertThat(dumped.types.advice().orElseThrow()).startsWith("libdw hung on ");
            });
        }
    }

    @Test
    void aFileOnWhichLibdwFailsCostsTheOthersNothing() {
        Path pipe = directory.resolve("pipe");
        Command.of("mkfifo", pipe).output();
        withProperty(DwarfProcess.PATIENCE, "1", () -> {
            try (DwarfProcess dwarf = new DwarfProcess();
                    DwarfProcess undisturbed = new DwarfProcess()) {
                String file = original.toString();
                int type = dwarf.globals(file, 100_000).variables().getLast().type();
                assertThat(undisturbed
                                .globals(file, 100_000)
                                .variables()
                                .getLast()
                                .type())
                        .isEqualTo(type);
                assertThat(dwarf.globals(pipe.toString(), 100_000).variables()).isEmpty();
                assertThat(dwarf.failureOn(pipe.toString())).isPresent();
                assertThat(dwarf.types(file, type, 1).getFirst())
                        .isEqualTo(undisturbed.types(file, type, 1).getFirst())
                        .isNotEqualTo(TypeEntry.VOID);
            }
        });
    }

    @Test
    void damageToTheDebugSectionsNeverThrows() throws IOException {
        Path core = Dumped.core(original, directory);
        Set<Boolean> outcomes = new HashSet<>();
        for (int seed = 0; seed < Integer.getInteger("gclens.seeds", 6); seed++) {
            Path damaged =
                    Files.write(directory.resolve("damaged" + seed), damage(new Random(seed), 1 << (seed % 6 * 2)));
            try (Dumped dumped = new Dumped(core, new ImageOptions(damaged, null, false, Progress.NONE))) {
                outcomes.add(dumped.types.wordAt(dumped.address(WORD)).isPresent());
                dumped.types.forEachPointer(_ -> true, (address, _, _) -> dumped.types.wordAt(address));
                dumped.allocated.keySet().forEach(dumped.types::wordAt);
                dumped.types.variable(WORD);
                dumped.types.stackSlot(dumped.address("expired"));
            }
        }
        assertThat(outcomes)
                .as("light damage spares the name, and heavy damage does not")
                .hasSize(2);
    }

    private byte[] damage(Random random, int count) throws IOException {
        byte[] bytes = Files.readAllBytes(original);
        List<Section> sections = ElfFile.parse(MemorySegment.ofArray(bytes)).orElseThrow().sections().stream()
                .filter(section -> section.name().matches("\\.debug_(info|abbrev|line)"))
                .toList();
        for (int i = 0; i < count; i++) {
            MemorySegment section =
                    sections.get(random.nextInt(sections.size())).bytes();
            section.set(ValueLayout.JAVA_BYTE, random.nextLong(section.byteSize()), (byte) random.nextInt());
        }
        return bytes;
    }

    private Path split(Path executable, Path debugFile) {
        Path stripped = directory.resolve("server");
        objcopy("--only-keep-debug", "--compress-debug-sections", executable, debugFile);
        objcopy("--strip-all", "--add-gnu-debuglink=" + debugFile, executable, stripped);
        return stripped;
    }

    private static void objcopy(Object... arguments) {
        Command.of(arguments).through(Tools.program("objcopy")).output();
    }

    private static void assertNamed(Path core, ImageOptions options) {
        try (Dumped dumped = new Dumped(core, options)) {
            dumped.assertNamed(WORD, Role.POINTER, true);
            assertThat(dumped.types.advice()).isEmpty();
        }
    }

    private static void assertUnnamed(Path core, ImageOptions options, String advice) {
        try (Dumped dumped = new Dumped(core, options)) {
            assertThat(dumped.types.wordAt(dumped.address(WORD))).isEmpty();
            assertThat(dumped.types.advice().orElseThrow()).contains(advice);
        }
    }

    private static Set<ProcessHandle> children() {
        return Set.copyOf(ProcessHandle.current().children().toList());
    }

    private static void withProperty(String name, String value, Runnable test) {
        System.setProperty(name, value);
        try {
            test.run();
        } finally {
            System.clearProperty(name);
        }
    }
}
