package dev.gclens.cli;

import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.files.PrivateFiles;
import dev.gclens.image.open.Snapshots;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;

/** A file that a report may be written to. */
final class OutputFile {

    private final Path path;
    private final boolean isPrivate;

    /** What goes into a file. */
    @FunctionalInterface
    interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Refuses a file that cannot or must not be written, so that this is known before any long work. */
    OutputFile(Path path, List<Path> inputs, boolean isPrivate) {
        this.isPrivate = isPrivate;
        this.path = path;
        try {
            if (Files.isDirectory(path)) {
                throw new UsageException(path + " is a folder: name a file in it");
            }
            if (!isStream(path)) {
                refuseInput(inputs);
                PendingFile.create(path).close();
            }
        } catch (IOException failure) {
            throw UsageException.cannot("write " + path, failure);
        }
    }

    private void refuseInput(List<Path> inputs) throws IOException {
        if (isAmong(path, inputs)) {
            throw new UsageException(
                    path + " is an input or another output, which gclens never overwrites: choose another name");
        }
        if (!Files.exists(path)) {
            return;
        }
        // The programs and libraries that a snapshot names are inputs too, though no argument shows them.
        try (InputStream in = Files.newInputStream(path)) {
            if (ElfFile.hasMagic(MemorySegment.ofArray(in.readNBytes(Integer.BYTES))) || Snapshots.looksLikeOne(path)) {
                throw new UsageException(
                        path + " is a program or a core, which a report never replaces: choose another name");
            }
        }
    }

    static boolean isAmong(Path path, List<Path> inputs) throws IOException {
        for (Path input : inputs) {
            Path file = input.toString().equals("-") ? Path.of("/dev/stdin") : input;
            boolean bothExist = Files.exists(path) && Files.exists(file);
            if (bothExist ? (Files.isSameFile(file, path) || isInside(path, file)) : isSameName(path, file)) {
                return true;
            }
        }
        return false;
    }

    /** For files that are yet to be written. */
    private static boolean isSameName(Path one, Path other) throws IOException {
        Path folder = one.toAbsolutePath().resolveSibling("");
        Path otherFolder = other.toAbsolutePath().resolveSibling("");
        return Objects.equals(one.getFileName(), other.getFileName())
                && Files.exists(folder)
                && Files.exists(otherFolder)
                && Files.isSameFile(folder, otherFolder);
    }

    private static boolean isInside(Path path, Path folder) throws IOException {
        return Files.isDirectory(folder) && path.toRealPath().startsWith(folder.toRealPath());
    }

    /** A pipe, a device or an open descriptor is written to, not replaced. */
    static boolean isStream(Path path) {
        return path.startsWith("/dev/fd")
                || path.toString().startsWith("/dev/std")
                || (Files.exists(path) && !Files.isRegularFile(path));
    }

    void write(Content content) {
        try {
            if (isStream(path)) {
                try (OutputStream out = Files.newOutputStream(path, StandardOpenOption.APPEND)) {
                    stream(content, out);
                }
            } else {
                replace(content);
            }
        } catch (IOException failure) {
            throw UsageException.cannot("write " + path, failure);
        }
    }

    private void replace(Content content) throws IOException {
        boolean replaces = Files.exists(path);
        try (PendingFile file =
                isPrivate || replaces ? PendingFile.create(path, PrivateFiles.ownerOnly()) : PendingFile.create(path)) {
            try (OutputStream out = Files.newOutputStream(file.path())) {
                stream(content, out);
            }
            if (replaces && !isPrivate) {
                Files.setPosixFilePermissions(file.path(), Files.getPosixFilePermissions(path));
            }
            file.commit();
        }
    }

    /** Writes through a buffer. A reader that has seen enough, as {@code head} has, is no failure. */
    static void stream(Content content, OutputStream out) throws IOException {
        try {
            OutputStream buffered = new BufferedOutputStream(out, 1 << 16);
            content.writeTo(buffered);
            buffered.flush();
        } catch (IOException failure) {
            if (!"Broken pipe".equals(failure.getMessage())) {
                throw failure;
            }
        }
    }
}
