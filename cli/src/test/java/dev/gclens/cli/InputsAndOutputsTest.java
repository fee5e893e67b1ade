package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Outcome;
import dev.gclens.fixtures.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people really have them, and outputs that must not cost them anything. */
class InputsAndOutputsTest {
    private static Path cleanCore;

    @TempDir
    Path folder;

    @BeforeAll
    static void dumpACorrectProgram(@TempDir Path scratch) {
        cleanCore = Servers.core(scratch);
    }

    @Test
    void aFolderIsCheckedWithItsSubfolders() throws IOException {
        Files.copy(cleanCore, folder.resolve("server.1"));
        Files.copy(Sample.PATH, Files.createDirectories(folder.resolve("a/b")).resolve("no-ending"));

        Invocation invocation = Invocation.of("check", folder);
        assertThat(invocation.exitCode()).isOne();
        assertThat(invocation.out())
                .contains("in 2 snapshots", folder.resolve("a/b/no-ending").toString());
    }

    @ParameterizedTest
    @CsvSource({"core.server.1234, 0", "core-server-11, 2", "vgcore.7, 0", "server.coredump, 0", "dump, 10", "dump, 40"
    })
    void anEmptyOrCutCoreIsNotPassedOver(String name, int length) throws IOException {
        Files.copy(cleanCore, folder.resolve("server.1"));
        Files.createFile(folder.resolve("scores.txt"));
        assertThat(Invocation.of("check", folder).exitCode()).isZero();

        Files.write(folder.resolve(name), Arrays.copyOf(Files.readAllBytes(cleanCore), length));
        assertThat(Invocation.of("check", folder).exitCode()).isEqualTo(2);
    }

    @Test
    void aReportKeepsItsPermissionsAndContentsArePrivate() throws IOException {
        Path report = Files.createFile(folder.resolve("why.txt"));
        for (String mode : List.of("rw-------", "rw-rw----")) {
            Files.setPosixFilePermissions(report, PosixFilePermissions.fromString(mode));
            Invocation.of("why", cleanCore, "server", "-o", report);
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(report)))
                    .isEqualTo(mode);
        }
        Invocation.of("show", cleanCore, "server", "--show-contents", "-o", report);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(report)))
                .isEqualTo("rw-------");
        assertThat(report).content().contains("Contents");
    }

    @Test
    void aReportReplacesNoCore() throws IOException {
        Path packed = folder.resolve("old.gz");
        Installation.script("gzip -1 <\"$1\" >\"$2\"", cleanCore, packed).output();
        for (Path core : List.of(packed, Files.copy(Sample.PATH, folder.resolve("sample")))) {
            assertThat(Invocation.of("check", cleanCore, "-o", core).err()).contains("a report never replaces");
        }
        assertThat(Invocation.of("run", "--keep-dump", folder.resolve("f"), "-o", folder.resolve("./f"), "true")
                        .err())
                .contains("another output");
        for (int time = 0; time < 2; time++) {
            assertThat(Invocation.of("analyze", cleanCore, "-o", folder.resolve("heap.pb.gz"))
                            .exitCode())
                    .isZero();
        }
    }

    @Test
    void readsZstdsLongestWindowAndANameThatIsNoUtf8() {
        Outcome outcome = Installation.script(
                        "name=$'d\\xff/c\\xf6re'; mkdir ${name%/*}; zstd -q --long=31 <\"$1\" >$name; gclens check $name; rm -r ${name%/*}",
                        cleanCore)
                .in(folder)
                .run();

        assertThat(outcome.output()).as(outcome.errors()).startsWith("pass: ");
    }

    @Test
    void aJvmThatCannotStartIsNoFinding() {
        for (int kibibytes : List.of(100_000, 300_000)) {
            Outcome outcome = Installation.script(
                            "unset GCLENS_JAVA_OPTIONS; ulimit -v $2; gclens check \"$1\"", cleanCore, kibibytes)
                    .in(folder)
                    .run();

            assertThat(outcome.exitCode()).isEqualTo(2);
            assertThat(outcome.errors()).contains("Java cannot start");
            assertThat(folder).isEmptyDirectory();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"other", "a_much_longer_name_than_it_had"})
    void aRebuiltProgramWithoutABuildIdGivesNoNames(String renamed) throws IOException {
        String source =
                "#include <gc.h>\n#include <stdlib.h>\nvoid *NAME;\nint main(void) { GC_INIT(); NAME = GC_MALLOC(9999); abort(); }";
        Function<String, Path> build = name -> Program.of("named.c", source.replace("NAME", name))
                .flags("-Wl,--build-id=none")
                .build();
        Path program = Files.copy(build.apply("first"), folder.resolve("program"));
        Path core = Dumper.KERNEL.atCrash(Command.of(program), folder);
        assertThat(Invocation.of("analyze", core).out()).contains("  first\n");

        Files.copy(build.apply(renamed), program, StandardCopyOption.REPLACE_EXISTING);
        Instant dumped = Files.getLastModifiedTime(core).toInstant();
        // The longer name shows in the file's header, even where the times tell nothing.
        Files.setLastModifiedTime(program, FileTime.from(dumped.plusSeconds(renamed.equals("other") ? 1 : -1)));
        assertThat(Invocation.of("analyze", core).out())
                .doesNotContain(renamed + "\n")
                .contains("has been rebuilt");
    }

    @Test
    void memoryThatIsKeptFromDumpsIsRemarkedOn() {
        Path program = Program.of("secret.c", """
        #include <gc.h>
        #include <stdlib.h>
        #include <sys/mman.h>
        void **vault;
        int main(void) {
            GC_INIT();
            vault = mmap(0, 65536, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
            madvise(vault, 65536, MADV_DONTDUMP);
            for (int i = 0; i < 100; i++) vault[i] = GC_MALLOC(32);
            abort();
        }
        """).build();

        assertThat(Invocation.of("check", Dumper.KERNEL.atCrash(Command.of(program), folder))
                        .out())
                .containsSubsequence("vault points into", "MADV_DONTDUMP");
    }

    @Test
    void runChecksAForgeProgram() {
        Path program = Program.of(Program.source("other-heaps/forge.c"))
                .withoutLibgc()
                .flags("-O0", "-g0", "-s", "-static", "-nostdlib", "-no-pie", "-fno-stack-protector")
                .build();
        Outcome outcome = Installation.script("gclens run -- \"$1\"", program).run();

        assertThat(outcome.errors()).contains("[leak: unfreed]");
        assertThat(outcome.exitCode()).isOne();
    }
}
