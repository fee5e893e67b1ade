package dev.gclens.image.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FilesTest {
    @TempDir
    Path directory;

    /** Makes a temporary core, says where it is and who may read it, and leaves it behind. */
    static final class Forgetful {
        private Forgetful() {}

        static void main() throws IOException {
            Path core = PrivateFiles.temporaryCore();
            System.out.print(
                    core.getParent() + " " + PosixFilePermissions.toString(Files.getPosixFilePermissions(core)));
        }
    }

    @Test
    void aTemporaryCoreIsPrivateAndUnderTmpdirAndGoesWithTheJvm() {
        Path java = Path.of(System.getProperty("java.home"), "bin", "java");
        String classes = System.getProperty("java.class.path");
        String output = Command.of("env", "TMPDIR=" + directory, java, "-cp", classes, Forgetful.class.getName())
                .run()
                .output();

        assertThat(output).isEqualTo(directory + " rw-------");
        assertThat(directory).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4096, 4097, 8193, 12288, 20000})
    void aSparseFileKeepsEveryByteWhateverItsLength(int length) throws IOException {
        byte[] bytes = new byte[length];
        for (int at = 0; at < length; at += 8192) {
            bytes[at] = 7;
        }
        Path path = directory.resolve("core");
        try (SparseFile file = new SparseFile(path)) {
            file.write(0, MemorySegment.ofArray(bytes));
            file.extendTo(length);
        }

        assertThat(path).hasBinaryContent(bytes);
    }
}
