package dev.gclens.image.trace.linux;

import dev.gclens.image.Range;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * The memory of a traced process.
 *
 * @param thread any of its threads that is still alive
 */
public record ProcessMemory(int thread) {
    public static final int PAGE = Libc.getpagesize();

    private static final int PAGES_AT_ONCE = 8192;
    private static final long PRESENT_OR_SWAPPED = 3L << 62;

    /** Fills native memory from {@code address} on, and says whether all of it could be read. */
    public boolean read(long address, MemorySegment target) {
        long length = target.byteSize();
        long[] local = {target.address(), length};
        long done = Math.max(0, Libc.process_vm_readv(thread, local, 1, new long[] {address, length}, 1, 0));
        return done == length || readWhateverItsProtection(address + done, target.asSlice(done));
    }

    private boolean readWhateverItsProtection(long address, MemorySegment target) {
        try (FileChannel memory = open("mem")) {
            fill(memory, address, target.asByteBuffer());
            return true;
        } catch (IOException unreadable) {
            return false;
        }
    }

    /** The runs of pages in {@code range} that are in memory or in swap. Other anonymous pages are zeros. */
    public List<Range> touched(Range range) throws IOException {
        List<Range> runs = new ArrayList<>();
        ByteBuffer entries = ByteBuffer.allocate((int) Math.min(PAGES_AT_ONCE, range.length() / PAGE) * 8);
        entries.order(ByteOrder.LITTLE_ENDIAN).limit(0);
        try (FileChannel pages = open("pagemap")) {
            long runStart = range.start();
            for (long page = range.start(); page < range.end(); page += PAGE) {
                if (!entries.hasRemaining()) {
                    entries.clear().limit((int) Math.min(PAGES_AT_ONCE, (range.end() - page) / PAGE) * 8);
                    fill(pages, page / PAGE * 8, entries);
                    entries.flip();
                }
                if ((entries.getLong() & PRESENT_OR_SWAPPED) == 0) {
                    if (runStart < page) {
                        runs.add(new Range(runStart, page));
                    }
                    runStart = page + PAGE;
                }
            }
            if (runStart < range.end()) {
                runs.add(new Range(runStart, range.end()));
            }
        }
        return runs;
    }

    private FileChannel open(String name) throws IOException {
        return FileChannel.open(Path.of(Proc.path(thread, name)));
    }

    private static void fill(FileChannel file, long position, ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            if (file.read(buffer, position + buffer.position()) <= 0) {
                throw new IOException("the process has ended");
            }
        }
    }
}
