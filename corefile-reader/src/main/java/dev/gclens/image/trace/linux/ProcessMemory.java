package dev.gclens.image.trace.linux;

import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The memory of a traced process.
 *
 * @param thread any of its threads that is still alive
 */
public record ProcessMemory(int thread) {
    public static final int PAGE = Libc.getpagesize();

    private static final boolean HAS_PAGE_MAP = Files.isReadable(Path.of("/proc/self/pagemap"));
    private static final ThreadLocal<MemorySegment> WORD =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(ValueLayout.JAVA_LONG));
    private static final int PAGES_AT_ONCE = 8192;
    private static final long SWAPPED = 1L << 62;
    private static final long PRESENT_OR_SWAPPED = 3L << 62;

    /** Fills native memory from {@code address} on, and says whether all of it could be read. */
    public boolean read(long address, MemorySegment target) {
        long done = readSome(address, target);
        return done == target.byteSize() || readWhateverItsProtection(address + done, target.asSlice(done));
    }

    /**
     * Like {@link #read}, but passes over the pages that cannot be read because they hold nothing, such as the guards
     * that {@code madvise} makes within a mapping.
     */
    public boolean readAroundGuards(long address, MemorySegment target) throws IOException {
        long end = address + target.byteSize();
        long at = address + readSome(address, target);
        while (at < end && isGuard(at)) {
            at = Math.min(end, Addresses.alignUp(at + 1, PAGE));
            at += readSome(at, target.asSlice(at - address));
        }
        return at == end || readWhateverItsProtection(at, target.asSlice(at - address));
    }

    /** The kernel lists a guard as swapped out. A page that really is can be read whatever its protection. */
    private boolean isGuard(long address) throws IOException {
        ByteBuffer entry = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        if (HAS_PAGE_MAP) {
            try (FileChannel pages = open("pagemap")) {
                fill(pages, address / PAGE * Long.BYTES, entry);
            }
        }
        return (entry.getLong(0) & PRESENT_OR_SWAPPED) == SWAPPED && bytes(address, 1).length == 0;
    }

    /** Reads up to the first page that the process itself could not read, and gives the length of that. */
    public long readSome(long address, MemorySegment target) {
        long[] local = {target.address(), target.byteSize()};
        return Math.max(0, Libc.process_vm_readv(thread, local, 1, new long[] {address, target.byteSize()}, 1, 0));
    }

    /** Writes whatever the memory's protection, and says whether it could. */
    public boolean write(long address, byte[] bytes) {
        try (FileChannel memory = FileChannel.open(Path.of(Proc.path(thread, "mem")), StandardOpenOption.WRITE)) {
            return memory.write(ByteBuffer.wrap(bytes), address) == bytes.length;
        } catch (IOException unwritable) {
            return false;
        }
    }

    /** Writes a little-endian number of 1 to 8 bytes. */
    public boolean write(long address, int size, long value) {
        return write(
                address,
                Arrays.copyOf(
                        ByteBuffer.allocate(Long.BYTES)
                                .order(ByteOrder.LITTLE_ENDIAN)
                                .putLong(value)
                                .array(),
                        size));
    }

    /** A word of 4 or 8 bytes, or 0 if it cannot be read. */
    public long word(long address, int size) {
        MemorySegment word = WORD.get().fill((byte) 0);
        return read(address, word.asSlice(0, size)) ? word.get(ValueLayout.JAVA_LONG, 0) : 0;
    }

    /** Empty unless all can be read. */
    public byte[] bytes(long address, int length) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = arena.allocate(length);
            return read(address, bytes) ? bytes.toArray(ValueLayout.JAVA_BYTE) : new byte[0];
        }
    }

    private boolean readWhateverItsProtection(long address, MemorySegment target) {
        try (FileChannel memory = open("mem")) {
            fill(memory, address, target.asByteBuffer());
            return true;
        } catch (IOException unreadable) {
            return false;
        }
    }

    /**
     * The runs of pages in {@code range} that are in memory or in swap. Other anonymous pages are zeros. Some sandboxes
     * do not say, and all pages then count.
     */
    public List<Range> touched(Range range) throws IOException {
        return HAS_PAGE_MAP ? touchedByPageMap(range) : List.of(range);
    }

    private List<Range> touchedByPageMap(Range range) throws IOException {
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
