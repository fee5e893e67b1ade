package dev.gclens.image.open;

import dev.gclens.image.SnapshotException;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.Arrays;

/** Copies streams into the workspace, with holes for pages of zeros, which are most of a typical core. */
final class SparseCopier {
    private static final long MAX_BYTES = 256L << 30;
    private static final int PAGE = 4096;
    private static final byte[] ZEROS = new byte[PAGE];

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
        try (RandomAccessFile output = create(file)) {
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

    private RandomAccessFile create(Path file) {
        try {
            return workspace.create(file);
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
    }

    private void write(RandomAccessFile output, long position, int length) {
        expect(length);
        copied += length;
        try {
            for (int start = 0; start < length; ) {
                int end = start;
                while (end < length && !isZeroPage(end, length)) {
                    end = Math.min(end + PAGE, length);
                }
                if (end > start) {
                    output.seek(position + start);
                    output.write(buffer, start, end - start);
                }
                start = end + PAGE;
            }
            output.setLength(position + length);
        } catch (IOException failure) {
            throw cannotWrite(failure);
        }
    }

    private boolean isZeroPage(int start, int length) {
        return start + PAGE <= length && Arrays.equals(buffer, start, start + PAGE, ZEROS, 0, PAGE);
    }

    private SnapshotException cannotWrite(IOException failure) {
        return new SnapshotException(
                name + " cannot be unpacked (" + failure.getMessage() + "): set TMPDIR to a folder with enough room",
                failure);
    }
}
