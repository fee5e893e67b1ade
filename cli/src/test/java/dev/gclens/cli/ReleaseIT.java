package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Outcome;
import dev.gclens.fixtures.RunningProgram;
import dev.gclens.fixtures.Tools;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive and the runnable jar, as a user gets them: outside the checkout, with no Java on the PATH. */
class ReleaseIT {
    private static final String NAME = "gclens-" + System.getProperty("gclens.version");
    private static final Path TARGET = Tools.projectRoot().resolve("cli/target");

    @TempDir
    static Path folder;

    private static Path home;
    private static Path bin;

    @BeforeAll
    static void unpack() throws IOException {
        Path place = Files.createDirectory(folder.resolve("my tools"));
        Path archive = TARGET.resolve(
                NAME + "-linux-" + Command.of("uname", "-m").output().strip() + ".tar.gz");
        Command.of("tar", "-xf", archive, "-C", place).output();
        Command.of("chmod", "-R", "a-w", place).output();
        home = place.resolve(NAME);
        bin = Files.createDirectory(folder.resolve("bin"));
        Files.createSymbolicLink(bin.resolve("gclens"), home.resolve("bin/gclens"));
        for (String tool : List.of("bash", "readlink", "head", "cp", "script", "base64", "sed", "env")) {
            Files.createSymbolicLink(bin.resolve(tool), Tools.program(tool));
        }
    }

    /** JUnit would warn about each link. */
    @AfterAll
    static void removeLinks() {
        Command.of("chmod", "-R", "u+w", home).output();
        Command.of("find", folder, "-type", "l", "-delete").output();
    }

    @Test
    void checksTheSampleAsTheCheckoutDoesAndWritesNothingAtHome() {
        assertThat(shell("gclens check \"$SAMPLE\"").output())
                .isEqualTo(Invocation.of("check", Sample.PATH).out());
        assertThat(Command.of("find", home, "-newer", bin).output()).isEmpty();
    }

    @Test
    void runsAProgramWithItsOwnRuntime() {
        Outcome outcome = shell("gclens run -- bash -c 'echo ${LC_ALL-no locale}'");
        assertThat(outcome.output()).isEqualTo("no locale\n");
        assertThat(outcome.exitCode()).isEqualTo(3);
    }

    @Test
    void startsFromItsCache() {
        assertThat(home.resolve("lib/gclens.aot")).isNotEmptyFile();
        // In this mode the JVM refuses to start if the cache does not fit.
        assertThat(shell("GCLENS_JAVA_OPTIONS=-XX:AOTMode=on gclens --version").output())
                .isEqualTo(NAME.replaceFirst("-", " ") + "\n");
    }

    @Test
    void opensAnyFileNameInAnyLocaleAndStandardInput() {
        assertThat(shell("name=$'c\\xc3\\xb6re'; cp \"$SAMPLE\" $name; LC_ALL=C gclens check $name")
                        .output())
                .contains("in cöre", Sample.FINDING);
        assertThat(shell("gclens check - <\"$SAMPLE\"").output()).contains("in standard input", Sample.FINDING);
    }

    @Test
    void endsQuietlyOnAClosedPipeButNotOnAFullDisk() {
        Outcome closed = shell("set -o pipefail; gclens objects --all --format json \"$SAMPLE\" | head -c 1");
        assertThat(closed.exitCode()).isZero();
        assertThat(closed.errors()).doesNotContain("pipe");
        Outcome full = shell("gclens check \"$SAMPLE\" >/dev/full");
        assertThat(full.exitCode()).isEqualTo(2);
        assertThat(full.errors()).contains("No space left on device");
    }

    @Test
    void usesColourOnATerminalUnlessAskedNotTo() {
        String onTerminal = " SHELL=$BASH TERM=xterm script -qc 'gclens check \"$SAMPLE\" 2>/dev/null' /dev/null";
        assertThat(shell("NO_COLOR=" + onTerminal).output()).contains("\u001b[1;31m");
        assertThat(shell("NO_COLOR=1" + onTerminal).output())
                .contains(Sample.FINDING)
                .doesNotContain("\u001b");
    }

    @Test
    void theManPageAndCompletionsKnowTheOptions() {
        Outcome page = Command.of(
                        Tools.program("groff"),
                        "-man",
                        "-ww",
                        "-Tascii",
                        "-P-cbou",
                        home.resolve("share/man/man1/gclens.1"))
                .run();
        assertThat(page.errors()).isEmpty();
        assertThat(page.output()).contains("--write-baseline FILE", "gclens why core", "EXIT STATUS");
        assertThat(shell(
                                "source \"$RELEASE/share/bash-completion/completions/gclens\"; COMP_WORDS=(gclens check --wr); COMP_CWORD=2;"
                                        + " COMP_LINE='gclens check --wr'; _complete_gclens; echo $COMPREPLY")
                        .output())
                .isEqualTo("--write-baseline\n");
    }

    @Test
    void zshAndFishComplete() {
        String fish =
                "source $argv[1]; complete -C 'gclens sho'; complete -C 'gclens check --wr'; complete -C 'gclens objects --sort r'";
        assertThat(Command.of(
                                Tools.program("fish"),
                                "-N",
                                "-c",
                                fish,
                                home.resolve("share/fish/vendor_completions.d/gclens.fish"))
                        .environment("HOME", folder)
                        .output())
                .containsSubsequence("show\t", "--write-baseline\t", "retained");
        try (RunningProgram zsh = Command.of("script", "-qc", Tools.program("zsh") + " -f -i", "/dev/null")
                .environment("RELEASE", home)
                .environment("TERM", "xterm")
                .timeout(Duration.ofSeconds(40))
                .start()) {
            zsh.send(
                    "fpath=($RELEASE/share/zsh/site-functions $fpath); autoload compinit; compinit -uD; gclens() { echo \"<$*>\" }; echo; echo ready\n");
            zsh.awaitLine("ready");
            zsh.send("gclens obj\t--sort r\t--dire\t\nexit\n");
            assertThat(zsh.finish().output()).contains("<objects --sort retained --directly>");
        }
    }

    @Test
    void servesAndHasGdbsScript() {
        assertThat(home.resolve("share/gdb/gclens.py")).isNotEmptyFile();
        try (RunningProgram server =
                Command.of(bin.resolve("gclens"), "serve", Sample.PATH).start()) {
            assertThat(server.awaitLine("http://")).startsWith("127.0.0.1:");
        }
    }

    @Test
    void namesTheLicenceOfEachLibrary() throws IOException {
        List<String> libraries = Stream.of(home.resolve("lib").toFile().list())
                .filter(name -> name.matches(".*-\\d.*\\.jar")
                        && !name.endsWith("-" + System.getProperty("gclens.version") + ".jar"))
                .map(name -> "\n" + name.replaceFirst("-\\d.*", " "))
                .toList();
        assertThat(Files.readString(home.resolve("share/doc/gclens/licenses/THIRD-PARTY.txt")))
                .contains(libraries);
        try (FileSystem jar = FileSystems.newFileSystem(TARGET.resolve(NAME + ".jar"))) {
            assertThat(Files.readString(jar.getPath("META-INF/NOTICE"))).contains("Commons Compress");
            assertThat(Files.readString(jar.getPath("META-INF/THIRD-PARTY.txt")))
                    .contains(libraries);
        }
    }

    @Test
    void theArchiveAndTheJarWriteAWholePage() {
        Path java = Path.of(System.getProperty("java.home"), "bin/java");
        String fromJar = Command.of(
                        java, "-jar", TARGET.resolve(NAME + ".jar"), "analyze", "--format=html", Sample.PATH)
                .output();
        assertThat(List.of(
                        fromJar,
                        shell("gclens analyze --format=html \"$SAMPLE\"").output()))
                .allSatisfy(page -> assertThat(page).contains(Sample.FINDING, "Permission to use", "treemapSquarify"));
    }

    @Test
    void theJarRunsAlone() throws IOException {
        Path jar = Files.copy(TARGET.resolve(NAME + ".jar"), folder.resolve("gclens.jar"));
        Outcome outcome = Command.of(
                        Path.of(System.getProperty("java.home"), "bin/java"), "-jar", jar, "check", Sample.PATH)
                .in(folder)
                .run();
        assertThat(outcome.exitCode()).isEqualTo(1);
        assertThat(outcome.output())
                .isEqualTo(Invocation.of("check", Sample.PATH).out());
        assertThat(outcome.errors()).doesNotContain("WARNING");
    }

    private static Outcome shell(String script) {
        return Command.of("env", "-i", "PATH=" + bin, "SAMPLE=" + Sample.PATH, "RELEASE=" + home, "bash", "-c", script)
                .in(folder)
                .run();
    }
}
