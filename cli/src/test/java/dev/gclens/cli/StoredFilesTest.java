package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Tools;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What users stored with a released version opens whole, with the results that it had then. */
class StoredFilesTest {
    private static final Path STORED = Tools.projectRoot().resolve("cli/src/test/resources/stored-by-0.1.0");
    private static final Path CAPTURE = STORED.resolve("capture.tar.xz");

    @Test
    void aCaptureHasItsFindingsAndItsResidentBytes() {
        assertThat(Invocation.of("analyze", CAPTURE).out())
                .contains("100 objects (3.1 KiB) will be freed", "10 objects (320 bytes) will be freed")
                .containsPattern("resident +236 KiB");
        assertThat(Invocation.of("check", CAPTURE).exitCode()).isOne();
    }

    @ParameterizedTest
    @CsvSource({"--baseline, gclens.baseline", "--suppressions, gclens.supp"})
    void eachEntryAcceptsItsFinding(String option, String file) {
        Invocation invocation = Invocation.of("check", CAPTURE, option, STORED.resolve(file));
        assertThat(invocation.exitCode()).isZero();
        assertThat(invocation.out()).contains("(2 suppressed)");
    }

    @Test
    void aManifestHasItsObjectsAndItsFinding() {
        Path raw = STORED.resolve("raw");
        assertThat(Invocation.of("objects", raw, "--format", "csv")
                        .out()
                        .lines()
                        .skip(1))
                .map(line -> line.split(",", -1)[3])
                .containsExactly("reachable", "reachable", "unreachable");
        assertThat(Invocation.of("check", raw).out()).contains("1 object (16 bytes)", "C buffer");
    }
}
