package dev.gclens.image.open;

import dev.gclens.image.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * The packed bytes on their way to the decoders. It reports progress, and knows whether they ran out.
 */
final class WatchedInput extends InputStream {
    private static final int REPORT_EVERY = 1 << 16;

    private final InputStream source;
    private final long size;
    private final Progress progress;
    private final byte[] buffer = new byte[REPORT_EVERY];
    private int position;
    private int limit;
    private long taken;
    private boolean ranDry;

    /** The size is 0 if it is unknown. */
    WatchedInput(InputStream source, long size, Progress progress) {
        this.source = source;
        this.size = size;
        this.progress = progress;
    }

    /** The first bytes, which will still be read. Call it before anything else. */
    byte[] head() throws IOException {
        limit = source.readNBytes(buffer, 0, FileKind.HEAD_SIZE);
        return Arrays.copyOf(buffer, limit);
    }

    /** After a decoder has failed: true if the input is cut short, false if it is damaged. */
    boolean ranDry() {
        return ranDry;
    }

    @Override
    public int read() throws IOException {
        return fill() ? buffer[position++] & 0xff : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (length == 0 || !fill()) {
            return length == 0 ? 0 : -1;
        }
        int count = Math.min(length, limit - position);
        System.arraycopy(buffer, position, into, offset, count);
        position += count;
        return count;
    }

    private boolean fill() throws IOException {
        if (position == limit) {
            taken += limit;
            progress.update("unpacking", taken, size);
            // A read that throws must leave the buffer empty.
            position = 0;
            limit = 0;
            limit = Math.max(0, source.read(buffer));
            ranDry = limit == 0;
        }
        return position < limit;
    }
}
