package dev.gclens.image.open;

import dev.gclens.image.SnapshotException;
import dev.gclens.image.files.SparseFile;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/** Copies streams into the workspace, with holes for pages of zeros, which are most of a typical core. */
final class SparseCopier {
    private static final long MAX_BYTES = 256L << 30;

    private final Workspace workspace;
    private final String name;
    private final byte[] buffer = new byte[1 << 20];
    private long copied;

    SparseCopier(Workspace workspace, String name) {
        this.workspace = workspace;
        this.name = name;
    }

    /** Refuses at once what is known to go over the limit. */
    void expect(long bytes) {
        if (bytes > MAX_BYTES - copied) {
            throw new SnapshotException(
                    name + " unpacks to over 256 GiB, the limit: unpack it yourself, and give the plain file");
        }
    }

    Path newPath() {
        try {
            return workspace.newPath();
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
    }

    /** If reading fails, {@code file} holds all that came before. */
    void copy(InputStream input, Path file) throws IOException {
        try (SparseFile output = create(file)) {
            long position = 0;
            for (int filled = buffer.length; filled == buffer.length; position += filled) {
                filled = 0;
                try {
                    for (int read = 0; read >= 0 && filled < buffer.length; filled += Math.max(read, 0)) {
                        read = input.read(buffer, filled, buffer.length - filled);
                    }
                } finally {
                    write(output, position, filled);
                }
            }
        }
    }

    private SparseFile create(Path file) {
        try {
            return workspace.create(file);
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
    }

    private void write(SparseFile output, long position, int length) {
        expect(length);
        copied += length;
        try {
            output.write(position, MemorySegment.ofArray(buffer).asSlice(0, length));
            if (length < buffer.length) {
                output.extendTo(position + length);
            }
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
    }

    private SnapshotException cannotWrite(IOException failure) {
        return new SnapshotException(
                name + " cannot be unpacked (" + failure.getMessage() + "): set TMPDIR to a folder with enough room",
                failure);
    }
}
