package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class OutputOptionsTest {
    private static final Map<Format, ReportWriter<String>> WRITERS = Map.of(
            Format.TEXT, (result, out, _) -> out.write(("text " + result).getBytes(UTF_8)),
            Format.JSON, (result, out, _) -> out.write(("json " + result).getBytes(UTF_8)),
            Format.SARIF, (result, out, _) -> out.write(("sarif " + result).getBytes(UTF_8)),
            Format.CSV,
                    (_, out, _) -> {
                        out.write(new byte[1 << 20]);
                        throw new IOException("No space left on device");
                    });

    private final ByteArrayOutputStream standard = new ByteArrayOutputStream();

    @TempDir
    Path folder;

    @Test
    void eachExtensionImpliesItsFormat() {
        plan(
                        List.of(),
                        "-o",
                        folder.resolve("a.JSON"),
                        "-o",
                        folder.resolve("a.sarif.json"),
                        "-o",
                        folder.resolve("a.log"),
                        "-o",
                        "-")
                .write("r");
        assertThat(folder.resolve("a.JSON")).hasContent("json r");
        assertThat(folder.resolve("a.sarif.json")).hasContent("sarif r");
        assertThat(folder.resolve("a.log")).hasContent("text r");
        assertThat(standard.toString(UTF_8)).isEqualTo("text r");
    }

    @Test
    void theFormatOptionOverridesTheExtensionOfASingleFile() {
        plan(List.of(), "--format", "sarif", "-o", folder.resolve("a.json")).write("r");
        assertThat(folder.resolve("a.json")).hasContent("sarif r");
        assertThat(standard.size()).isZero();
    }

    @Test
    void refusesBeforeTheWork() {
        assertThatThrownBy(() -> plan(List.of(), "--format", "dot"))
                .hasMessageEndingWith("its formats are text, json, csv, sarif");
        assertThatThrownBy(() -> plan(List.of(), "-o", folder.resolve("no/a.txt")))
                .hasMessageEndingWith("no such file or folder");
        assertThatThrownBy(() -> plan(List.of(), "-o", folder)).hasMessageContaining("is a folder");
        assertThatThrownBy(() -> plan(List.of(), "-o", folder + "/a", "-o", folder + "/./a"))
                .hasMessageContaining("twice");
    }

    @Test
    void neverOverwritesAnInputByAnyName() throws IOException {
        Path input = Files.writeString(folder.resolve("input"), "precious");
        for (Path name : List.of(
                input,
                Files.createSymbolicLink(folder.resolve("soft"), input),
                Files.createLink(folder.resolve("hard"), input))) {
            assertThatThrownBy(() -> plan(List.of(input), "-o", name)).hasMessageContaining("is an input");
        }
        Path program = Files.writeString(folder.resolve("a.out"), "\u007fELF");
        assertThatThrownBy(() -> plan(List.of(), "-o", program)).hasMessageContaining("is a program or a core");
    }

    @Test
    void aFailedWriteLeavesTheOldFileAndNothingElse() throws IOException {
        Path old = Files.writeString(folder.resolve("a.csv"), "old");
        assertThatThrownBy(() -> plan(List.of(), "-o", old).write("r"))
                .hasMessage("cannot write " + old + ": No space left on device");
        assertThat(old).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("a.csv");
    }

    @Test
    void writesThroughALink() throws IOException {
        Path file = Files.writeString(folder.resolve("file"), "old");
        Path link = Files.createSymbolicLink(folder.resolve("link"), file);
        plan(List.of(), "-o", link).write("r");
        assertThat(link).isSymbolicLink();
        assertThat(file).hasContent("text r");
    }

    private Outputs<String> plan(List<Path> inputs, Object... words) {
        OutputOptions options = new OutputOptions();
        CommandLine commandLine = new CommandLine(options);
        Converters.register(commandLine);
        commandLine.parseArgs(Stream.of(words).map(Object::toString).toArray(String[]::new));
        return options.plan(WRITERS, inputs, new Channel(standard, false, false));
    }
}
