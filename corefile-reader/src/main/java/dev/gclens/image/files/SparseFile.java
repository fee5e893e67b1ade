package dev.gclens.image.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;

/** A file with holes for its zeros. If it is new, only its owner can read it. */
public final class SparseFile implements AutoCloseable {
    private static final int BLOCK = 4096;
    private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[BLOCK]);

    private final FileChannel channel;

    public SparseFile(Path file) throws IOException {
        channel = FileChannel.open(file, Set.of(CREATE, TRUNCATE_EXISTING, WRITE), PrivateFiles.ownerOnly());
    }

    /** Leaves out each whole block of zeros. */
    public void write(long offset, MemorySegment bytes) throws IOException {
        long start = 0;
        for (long at = 0; at + BLOCK <= bytes.byteSize(); at += BLOCK) {
            if (MemorySegment.mismatch(bytes, at, at + BLOCK, ZEROS, 0, BLOCK) < 0) {
                writeAll(offset + start, bytes.asSlice(start, at - start).asByteBuffer());
                start = at + BLOCK;
            }
        }
        writeAll(offset + start, bytes.asSlice(start).asByteBuffer());
    }

    private void writeAll(long offset, ByteBuffer run) throws IOException {
        while (run.hasRemaining()) {
            channel.write(run, offset + run.position());
        }
    }

    public void extendTo(long size) throws IOException {
        if (channel.size() < size) {
            channel.write(ByteBuffer.allocate(1), size - 1);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
