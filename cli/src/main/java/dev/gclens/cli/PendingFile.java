package dev.gclens.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileAttribute;
import java.util.concurrent.ThreadLocalRandom;

/** A file that appears under its name only when it is whole. Until then it has a hidden name in the same folder. */
final class PendingFile implements AutoCloseable {
    private final Path target;
    private final Path temporary;

    private PendingFile(Path target, Path temporary) {
        this.target = target;
        this.temporary = temporary;
    }

    /** If the target is a link to a file, that file is the one to be replaced. */
    static PendingFile create(Path target, FileAttribute<?>... attributes) throws IOException {
        Path real = Files.exists(target) ? target.toRealPath() : target;
        Path temporary = real.resolveSibling(
                ".gclens-" + Long.toHexString(ThreadLocalRandom.current().nextLong()));
        // For Ctrl-C, after which no finally block runs.
        temporary.toFile().deleteOnExit();
        return new PendingFile(real, Files.createFile(temporary, attributes));
    }

    /** Where to write. */
    Path path() {
        return temporary;
    }

    void commit() throws IOException {
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(temporary);
    }
}
