package dev.gclens.image.open;

import dev.gclens.image.files.PrivateFiles;
import dev.gclens.image.files.SparseFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Owns a snapshot's mapped files and, once something has been unpacked, a temporary folder that only its owner can
 * enter. The folder goes when the arena is closed or the JVM ends, whichever is first.
 */
final class Workspace implements Arena {
    private final Arena memory = Arena.ofShared();
    private @Nullable Path folder;
    private @Nullable Thread remover;
    private boolean removed;
    private int names;

    /** A path in the folder that is not yet in use. */
    synchronized Path newPath() throws IOException {
        Path parent = folder;
        if (parent == null) {
            remover = new Thread(this::removeFiles);
            Runtime.getRuntime().addShutdownHook(remover);
            parent = PrivateFiles.temporaryFolder();
            folder = parent;
        }
        return parent.resolve(Integer.toString(names++));
    }

    /** Creates or empties a file. The lock keeps it from appearing while the folder is being removed. */
    synchronized SparseFile create(Path file) throws IOException {
        if (removed) {
            throw new IOException("gclens is ending");
        }
        Files.createDirectories(file.resolveSibling(""));
        return new SparseFile(file);
    }

    synchronized boolean holds(Path file) {
        return folder != null && file.startsWith(folder);
    }

    /** What has been mapped stays readable. */
    synchronized void removeFiles() {
        if (folder != null && !removed) {
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        removed = true;
    }

    @Override
    public MemorySegment allocate(long byteSize, long byteAlignment) {
        return memory.allocate(byteSize, byteAlignment);
    }

    @Override
    public MemorySegment.Scope scope() {
        return memory.scope();
    }

    @Override
    public synchronized void close() {
        removeFiles();
        memory.close();
        try {
            if (remover != null) {
                Runtime.getRuntime().removeShutdownHook(remover);
            }
        } catch (IllegalStateException ending) {
            // The hook has started, and will find nothing to do.
        }
    }
}
