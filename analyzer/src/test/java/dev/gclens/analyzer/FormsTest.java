package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Tools;
import dev.gclens.image.SnapshotException;
import dev.gclens.model.NoCollectorException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** However a program's memory arrives, it gives the findings of its plain core. */
class FormsTest {
    private static final List<String> FINDINGS = List.of("error finalizer-cycle 400 12800", "error malloc 200 9600");
    private static final Options QUICK = Options.DEFAULTS.withoutDebugInformation();

    @TempDir
    static Path source;

    @TempDir
    Path directory;

    private static Path core;
    private static CheckResult plain;

    static Program program() {
        return Program.of(Program.source("raw-snapshot/two-faults.c"))
                .and(Program.source("raw-snapshot/raw_snapshot.h"));
    }

    @BeforeAll
    static void crash() {
        core = Dumper.KERNEL.atCrash(Command.of(program().build()), source);
        plain = Summaries.check(core, QUICK);
        assertThat(Summaries.findings(plain)).isEqualTo(FINDINGS);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "zstd -c core",
                "lz4 -c core",
                "gzip -1c core",
                "xz -0c core",
                "bzip2 -1c core",
                "tar c core",
                "zip -q - core",
                "tar c core | zstd"
            })
    void packed(String packing) {
        assertThat(Summaries.check(made(packing, core.getParent()), QUICK)).isEqualTo(plain);
    }

    @Test
    void onStandardInput() throws IOException {
        InputStream original = System.in;
        try (InputStream input = Files.newInputStream(made("gzip -1c core", core.getParent()))) {
            System.setIn(input);
            assertThat(Summaries.check(Path.of("-"), QUICK)).isEqualTo(plain);
        } finally {
            System.setIn(original);
        }
    }

    @Test
    void withTheExecutableElsewhereRebuiltOrGone() throws IOException {
        Path executable = Files.copy(program().build(), directory.resolve("program"));
        Path own = Dumper.KERNEL.atCrash(Command.of(executable), directory);
        List<Finding> named = Summaries.check(own, QUICK).findings();

        Path sysroot = directory.resolve("sysroot");
        Path moved = sysroot.resolve(executable.getRoot().relativize(executable));
        Files.createDirectories(moved.getParent());
        Files.move(executable, moved);
        Options inSysroot = Options.builder().sysroot(sysroot).build().withoutDebugInformation();
        assertThat(Summaries.check(own, inSysroot).findings()).isEqualTo(named);
        assertThat(Summaries.check(made("tar c core -C " + moved.getParent() + " program", own.getParent()), QUICK)
                        .findings())
                .isEqualTo(named);
        assertThat(Summaries.findings(Summaries.check(own))).isEqualTo(FINDINGS);

        Files.copy(program().flags("-O2").build(), executable, StandardCopyOption.REPLACE_EXISTING);
        assertThat(Summaries.findings(Summaries.check(own))).isEqualTo(FINDINGS);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0x1", "0x3", "0x7", "0x11", "0x1ff"})
    void withAnotherFilter(String filter) {
        Command command = Command.of(program().build())
                .through("sh", "-c", "echo " + filter + " > /proc/self/coredump_filter && exec \"$@\"", "sh");
        assertSameAsPlain(Dumper.KERNEL.atCrash(command, directory));
    }

    @Test
    void fromGdb() {
        assertSameAsPlain(Dumper.GCORE.atCrash(Command.of(program().build()), directory));
    }

    @Test
    void fromI386() {
        Program program = program().and(Program.source("high-heap.c")).with(Libgc.I386);
        Path own = Dumper.KERNEL.atCrash(Libgc.I386.target().command(program.build()), directory);
        assertThat(Summaries.findings(Summaries.check(own, QUICK))).isEqualTo(FINDINGS);
    }

    @Test
    void fromAarch64WithoutVectorRegisters() {
        Path own = Dumper.KERNEL.atCrash(
                Libgc.AARCH64.target().command(program().with(Libgc.AARCH64).build()), directory);
        CheckResult result = assertSameAsPlain(own);
        assertThat(result.limits()).anyMatch(limit -> limit.text().contains("no vector registers"));
    }

    @Test
    void asARawSnapshot() throws IOException {
        Path folder = Dumper.KERNEL
                .atCrash(Command.of(program().flags("-DRAW").build()), directory)
                .getParent();
        Files.delete(folder.resolve("core"));
        long table = assertSameAsPlain(folder).findings().getLast().holder().address();
        assertSameAsPlain(made("tar c . | gzip -1", folder));

        String manifest = Files.readString(folder.resolve("manifest.json"));
        String roots = "\"roots\": [{\"start\": " + table + ", \"end\": " + (table + 1600) + "}], ";
        String exclusions = "\"exclusions\": [{\"start\": " + table + ", \"end\": " + (table + 800) + "}], ";
        assertThat(Summaries.findings(edited(folder, manifest.replace("\"threads\"", roots + "\"threads\""))))
                .containsExactly(FINDINGS.getFirst());
        assertThat(Summaries.findings(
                        edited(folder, manifest.replace("\"threads\"", roots + exclusions + "\"threads\""))))
                .containsExactly(FINDINGS.getFirst(), "error malloc 100 4800");

        String second = ", {\"id\": 1, \"stack\": {\"start\": " + table + ", \"end\": " + (table + 1600) + "}}]}";
        assertThat(Summaries.findings(edited(folder, manifest.replace("}}]}", "}}" + second))))
                .containsExactly(FINDINGS.getFirst());
        long cycle = Summaries.check(Files.writeString(folder.resolve("manifest.json"), manifest), QUICK)
                .findings()
                .getFirst()
                .examples()
                .getFirst();
        assertThat(Summaries.findings(edited(folder, manifest.replace("\"rip\"", "\"r8\": " + cycle + ", \"rip\""))))
                .contains("error finalizer-cycle 398 12736");
        assertThat(edited(folder, manifest.substring(0, manifest.indexOf("\"threads\"")) + "}")
                        .verdict())
                .isEqualTo(Verdict.INCOMPLETE);
    }

    /** The stack comes last in a core, so every cut loses roots. */
    @Test
    void cutShortItNeitherPassesNorAccuses() throws IOException {
        byte[] whole = Files.readAllBytes(core);
        int analysed = 0;
        for (int part = 1; part <= 24; part++) {
            Path cut = Files.write(
                    directory.resolve("cut"), Arrays.copyOf(whole, (whole.length - (12 << 10)) / 24 * part));
            try {
                CheckResult result = Summaries.check(cut, QUICK);
                assertThat(result.verdict()).as("part %d", part).isNotEqualTo(Verdict.PASS);
                assertThat(Summaries.findings(result)).as("part %d", part).isSubsetOf(FINDINGS);
                assertThat(result.limits()).anyMatch(limit -> limit.text().contains("cut short"));
                analysed++;
            } catch (SnapshotException refusal) {
                assertThat(refusal).isNotInstanceOf(NoCollectorException.class).hasMessageContaining("ulimit");
            }
        }
        assertThat(analysed).isPositive();
    }

    private static CheckResult edited(Path folder, String manifest) throws IOException {
        return Summaries.check(Files.writeString(folder.resolve("manifest.json"), manifest), QUICK);
    }

    private static CheckResult assertSameAsPlain(Path snapshot) {
        CheckResult result = Summaries.check(snapshot, QUICK);
        assertThat(Summaries.findings(result)).isEqualTo(FINDINGS);
        assertThat(result.findings())
                .extracting(Finding::fingerprint)
                .isEqualTo(plain.findings().stream().map(Finding::fingerprint).toList());
        assertThat(result.limits()).noneMatch(Limit::blocksVerdict);
        return result;
    }

    private Path made(String script, Path folder) {
        List.of("zstd", "lz4", "xz", "bzip2", "zip").forEach(Tools::program);
        Path file = directory.resolve("upload");
        Command.of("sh", "-c", "(" + script + ") > \"$0\"", file).in(folder).output();
        return file;
    }
}
