package dev.gclens.image.trace.copy;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** A sparse file that only its owner can read, and that takes its name only once it is whole. */
final class CoreFile implements AutoCloseable {
    private static final int BLOCK = 4096;
    private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[BLOCK]);

    private final Path target;
    private final Path partial;
    private final FileChannel channel;

    CoreFile(Path target) throws IOException {
        this.target = target.toAbsolutePath();
        partial = Files.createTempFile(this.target.getParent(), ".gclens-", ".partial");
        partial.toFile().deleteOnExit();
        channel = FileChannel.open(partial, StandardOpenOption.WRITE);
    }

    /** Writes whole blocks, and leaves holes for those that are zeros. */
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

    void finish(long size) throws IOException {
        if (channel.size() < size) {
            channel.write(ByteBuffer.allocate(1), size - 1);
        }
        channel.close();
        Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
    }

    @Override
    public void close() throws IOException {
        channel.close();
        Files.deleteIfExists(partial);
    }
}
