package dev.gclens.image.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;

/** Makes files and folders that only their owner can read. Temporary ones lie under TMPDIR, which Java ignores. */
public final class PrivateFiles {
    private static final String PREFIX = "gclens-";

    private PrivateFiles() {}

    public static FileAttribute<?> ownerOnly() {
        return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    }

    /** The caller removes it. */
    public static Path temporaryFolder() throws IOException {
        return Files.createTempDirectory(parent(), PREFIX);
    }

    /** The caller removes it. If the JVM ends first, that does. */
    public static Path temporaryCore() throws IOException {
        Path file = Files.createTempFile(parent(), PREFIX, ".core");
        file.toFile().deleteOnExit();
        return file;
    }

    private static Path parent() {
        String chosen = System.getenv().getOrDefault("TMPDIR", "");
        return Path.of(chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen);
    }
}
