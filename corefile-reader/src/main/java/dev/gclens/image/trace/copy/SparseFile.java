package dev.gclens.image.trace.copy;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** A file with holes for its zeros. If it is new, only its owner can read it. */
final class SparseFile implements AutoCloseable {
    private static final int BLOCK = 4096;
    private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[BLOCK]);

    private final FileChannel channel;

    SparseFile(Path file) throws IOException {
        channel = FileChannel.open(
                file,
                Set.of(CREATE, TRUNCATE_EXISTING, WRITE),
                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }

    /** The bytes must be a whole number of blocks. */
    void write(long offset, MemorySegment bytes) throws IOException {
        long start = 0;
        for (long at = 0; at <= bytes.byteSize(); at += BLOCK) {
            if (at == bytes.byteSize() || MemorySegment.mismatch(bytes, at, at + BLOCK, ZEROS, 0, BLOCK) < 0) {
                ByteBuffer run = bytes.asSlice(start, at - start).asByteBuffer();
                while (run.hasRemaining()) {
                    channel.write(run, offset + start + run.position());
                }
                start = at + BLOCK;
            }
        }
    }

    void extendTo(long size) throws IOException {
        if (channel.size() < size) {
            channel.write(ByteBuffer.allocate(1), size - 1);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
