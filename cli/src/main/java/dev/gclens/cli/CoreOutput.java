package dev.gclens.cli;

import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.files.PrivateFiles;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;

/** A file that a core may be written to. Only its owner can read it, and it appears only when it is whole. */
final class CoreOutput {
    private final Path path;

    /** Writes a core into a file that exists. */
    @FunctionalInterface
    interface Content {
        void writeTo(Path file) throws IOException;
    }

    /** Refuses a file that cannot or must not be written, before any process is stopped or started for it. */
    CoreOutput(Path path, List<Path> inputs) {
        this.path = path;
        try (Arena arena = Arena.ofConfined()) {
            if (path.toString().equals("-") || OutputFile.isStream(path)) {
                throw new UsageException(path + " is not a regular file: give the name of a file for the core");
            }
            boolean isProgram = ElfFile.open(path, arena)
                    .filter(file -> file.type() != ElfFile.CORE)
                    .isPresent();
            if (isProgram || OutputFile.isAmong(path, inputs)) {
                throw new UsageException(
                        path + " is a program or an input, which a core never replaces: choose another name");
            }
            create().close();
        } catch (IOException failure) {
            throw UsageException.cannot("write " + path, failure);
        }
    }

    void write(Content content) {
        try (PendingFile file = create()) {
            content.writeTo(file.path());
            file.commit();
        } catch (IOException failure) {
            throw UsageException.cannot("write " + path, failure);
        }
    }

    private PendingFile create() throws IOException {
        return PendingFile.create(path, PrivateFiles.ownerOnly());
    }
}
