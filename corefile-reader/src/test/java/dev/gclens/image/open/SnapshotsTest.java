package dev.gclens.image.open;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.RunningProgram;
import dev.gclens.fixtures.Tools;
import dev.gclens.fixtures.synthetic.SyntheticCore;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.Mapping;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.SnapshotException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipEncodingHelper;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotsTest {
    @TempDir
    static Path source;

    @TempDir
    Path directory;

    /** Opens a snapshot in a process of its own, says so, and waits. */
    static final class Opener {
        public static void main(String[] arguments) throws InterruptedException {
            System.out.println("opened "
                    + Snapshots.open(Path.of(arguments[0]), ImageOptions.DEFAULTS)
                            .program());
            Thread.sleep(arguments.length > 1 ? Long.MAX_VALUE : 0);
        }
    }

    /** Leaves a core, and its executable under another name than the one that ran. */
    @BeforeAll
    static void crash() throws IOException {
        Path built = Program.of("crash.c", "int main(void) { __builtin_trap(); }")
                .withoutLibgc()
                .build();
        Path executable = Files.copy(built, source.resolve("crash"));
        Files.move(Dumper.KERNEL.atCrash(Command.of(executable), source), source.resolve("core"));
        Files.move(executable, source.resolve("renamed"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "zstd -c core",
                "lz4 -c core",
                "lz4 -BD -c core",
                "gzip -c core",
                "xz -c core",
                "bzip2 -c core",
                "head -c 9999 core | gzip; tail -c +10000 core | gzip",
                "zstd -c core | gzip",
                "tar c core",
                "tar cS --format=posix core | xz",
                "zip -q - core | cat"
            })
    void givesTheSameMemoryHoweverItIsPacked(String packing) {
        try (ProcessImage plain = open(source.resolve("core"));
                ProcessImage unpacked = open(made(packing))) {
            assertThat(unpacked.threads()).isEqualTo(plain.threads());
            assertThat(unpacked.remarks()).isEqualTo(plain.remarks());
            assertThat(unpacked.memory().mappings()).zipSatisfy(plain.memory().mappings(), (actual, expected) -> {
                assertThat(actual.range()).isEqualTo(expected.range());
                assertThat(actual.bytes().mismatch(expected.bytes())).isEqualTo(-1);
            });
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"tar cz renamed core", "zip -q - core renamed", "zstd -qf core; tar c core.zst renamed"})
    void usesTheExecutableInTheArchiveAndRemovesItAtTheEnd(String packing) {
        Path executable;
        try (ProcessImage image = open(made(packing))) {
            executable = image.modules().getFirst().file();
            assertThat(executable).hasSameBinaryContentAs(source.resolve("renamed"));
        }
        assertThat(executable.getParent().getParent()).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(strings = {"gzip", "zstd", "xz", "lz4 -B4", "bzip2 -1", "tar c core"})
    void readsWhatAPackedFileThatIsCutShortHolds(String packer) {
        byte[] noise = new byte[1 << 20];
        new Random(1).nextBytes(noise);
        new SyntheticCore()
                .map(0x100000, noise.length)
                .bytes(0x100000, noise)
                .thread(1, 0x100800)
                .write(directory.resolve("core"));

        try (ProcessImage image = open(made("cd " + directory + "; " + packer + " < core | head -c 600000"))) {
            assertThat(image.memory().mappings())
                    .extracting(Mapping::content)
                    .containsExactly(Mapping.Content.SAVED, Mapping.Content.MISSING);
            assertThat(image.memory().bytes(0x100000, noise.length / 4))
                    .isEqualTo(Arrays.copyOf(noise, noise.length / 4));
            assertThat(image.remarks()).hasSize(2).first().asString().contains("cut short");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '"', textBlock = """
            true                                     # is empty
            cat renamed                              # is an executable or a library, not a core
            gzip -c renamed                          # is an executable or a library, not a core
            head -c 40 core                          # is an ELF file that is cut short
            printf '\\317\\372\\355\\376\\007'       # is a Mach-O file
            printf 'MDMP\\223\\247\\0\\0'            # is a minidump
            printf 'JAVA PROFILE 1.0.2\\0'           # is an hprof dump
            echo 'ProblemType: Crash'                # is an Apport report
            echo 'new a 16' | iconv -t UTF-16        # is text in UTF-16
            head -c 99999 /dev/zero | gzip           # is not a core, a manifest, a heap script or an archive
            echo 'new a 16'                          # is plain text
            tar c renamed                            # holds no core and no manifest.json
            cp core twin; tar c core twin            # holds both core and twin
            ln -sf core link; tar c link             # is an archive without files
            tar cP --transform 's,^,../../,' core    # has an entry, ../../core, that leads out of it
            zip -q - core | head -c 5000             # is a zip archive that is damaged
            gzip -c core | head -c -8; echo 1234567  # cannot be unpacked, being cut short or damaged
            gzip < core | gzip | gzip | gzip | gzip  # is packed over 4 times
            """)
    void saysWhatAWrongFileIs(String making, String predicate) {
        Path file = made(making);
        assertThatThrownBy(() -> open(file))
                .isInstanceOf(SnapshotException.class)
                .hasMessageStartingWith(file + " " + predicate);
    }

    @Test
    void refusesAHugeFileFromItsHeader() throws IOException {
        TarArchiveEntry entry = new TarArchiveEntry("core");
        entry.setSize(300L << 30);
        byte[] header = new byte[10240];
        entry.writeEntryHeader(header, ZipEncodingHelper.getZipEncoding(ISO_8859_1), true);
        Path tar = Files.write(directory.resolve("huge.tar"), header);
        Path core = new SyntheticCore().map(1L << 40, 300L << 30).thread(1, 0).write(directory.resolve("huge"));

        for (Path file : List.of(tar, made("head -c 99999 " + core + " | gzip"))) {
            assertThatThrownBy(() -> open(file)).hasMessageContaining("over 256 GiB, the limit");
        }
    }

    @Test
    void handsOverText() {
        assertThat(Snapshots.read(made("printf '\\357\\273\\277new a 16\\r\\n' | gzip"), ImageOptions.DEFAULTS))
                .isEqualTo(new Input.OfText(directory.resolve("upload.txt").toString(), "new a 16\r\n"));
    }

    @Test
    void readsStandardInputWithoutLoadingDecodersForAPlainCore() throws IOException {
        for (String input : List.of("core", "- < core", "<(cat core)")) {
            assertThat(opener("-verbose:class", input).output())
                    .contains("opened crash")
                    .doesNotContain("org.apache", "jackson");
        }
        assertThat(directory).isEmptyDirectory();
    }

    @Test
    void keepsUnpackedFilesPrivateAndSparseAndRemovesThemOnASignal() throws IOException {
        Command opener = opener("", "- wait < <(cp renamed big; truncate -s 64M big; tar c core big)");
        try (RunningProgram program = opener.start()) {
            program.awaitLine("opened");
            Path folder = directory.resolve(Command.of("ls", directory).output().strip());
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                    .isEqualTo("rwx------");
            assertThat(Integer.parseInt(Command.of("du", "-sk", folder).output().split("\t", 2)[0]))
                    .isBetween(1, 4096);

            Command.of("sh", "-c", "kill -TERM " + program.pid()).output();
            program.finish();
        }
        assertThat(directory).isEmptyDirectory();
    }

    private Command opener(String option, String arguments) {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        return Command.of("bash", "-c", "exec \"$0\" " + option + " \"$1\" " + arguments, java, Opener.class.getName())
                .environment("CLASSPATH", System.getProperty("java.class.path"))
                .environment("TMPDIR", directory)
                .in(source);
    }

    /** What a shell command prints, under a name that says nothing. */
    private Path made(String script) {
        List.of("zstd", "lz4", "xz", "bzip2", "zip").forEach(Tools::program);
        Path file = directory.resolve("upload.txt");
        Command.of("sh", "-c", "(" + script + ") > \"$0\"", file).in(source).output();
        return file;
    }

    private static ProcessImage open(Path file) {
        return Snapshots.open(file, ImageOptions.DEFAULTS);
    }
}
