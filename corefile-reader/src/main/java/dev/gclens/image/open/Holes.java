package dev.gclens.image.open;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gclens.image.Addresses;
import dev.gclens.image.Mapping;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Asks the file system where a core has holes. Reading a hole makes the kernel fill its cache with zeros, which is
 * slower than reading data, and thread stacks alone can make gigabytes of them.
 */
final class Holes {
    /** Below this, reading the holes costs less than linking to the C library. */
    private static final long SMALLEST_FILE = 128 << 20;

    private static final int SMALLEST_HOLE = 64 << 10;
    private static final int SAMPLES = 31;
    private static final int SEEK_DATA = 3;
    private static final int SEEK_HOLE = 4;
    private static final int READ_ONLY_CLOSE_ON_EXEC = 0x80000;

    private Holes() {}

    /** The addresses whose bytes lie in holes of {@code file}, which is mapped as {@code core}. */
    static RangeSet in(List<Mapping> mappings, Path file, MemorySegment core) {
        if (core.byteSize() < SMALLEST_FILE || !System.getProperty("os.name").equals("Linux") || !looksSparse(core)) {
            return RangeSet.EMPTY;
        }
        RangeSet data = dataOffsets(file, core.byteSize());
        List<Range> holes = new ArrayList<>();
        for (Mapping mapping : mappings) {
            if (mapping.content() == Mapping.Content.SAVED) {
                long offset = mapping.bytes().address() - core.address();
                for (Range hole :
                        data.gapsIn(Range.ofLength(offset, mapping.range().length()))) {
                    if (hole.length() >= SMALLEST_HOLE) {
                        // gdb's segments are not aligned in the file, and no word may be cut in two.
                        long shift = mapping.start() - offset;
                        holes.add(new Range(
                                Addresses.alignUp(hole.start() + shift, 8),
                                Addresses.alignDown(hole.end() + shift, 8)));
                    }
                }
            }
        }
        return new RangeSet(holes);
    }

    private static boolean looksSparse(MemorySegment core) {
        MemorySegment zeros = MemorySegment.ofArray(new byte[1024]);
        int blank = 0;
        for (int i = 0; i < SAMPLES && blank < SAMPLES / 4; i++) {
            MemorySegment sample = core.asSlice(core.byteSize() / SAMPLES * i, zeros.byteSize());
            blank += sample.mismatch(zeros) < 0 ? 1 : 0;
        }
        return blank == SAMPLES / 4;
    }

    /** Whatever the system does not call a hole counts as data. */
    private static RangeSet dataOffsets(Path file, long size) {
        MethodHandle open = function("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
        MethodHandle seek = function("lseek", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, JAVA_LONG, JAVA_INT));
        MethodHandle close = function("close", FunctionDescriptor.ofVoid(JAVA_INT));
        List<Range> data = new ArrayList<>();
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = (int) open.invokeExact(arena.allocateFrom(file.toString()), READ_ONLY_CLOSE_ON_EXEC);
            for (long start = 0; start >= 0 && start < size; ) {
                long hole = (long) seek.invokeExact(descriptor, start, SEEK_HOLE);
                data.add(new Range(start, hole < 0 ? size : hole));
                start = hole < 0 ? size : (long) seek.invokeExact(descriptor, hole, SEEK_DATA);
            }
            close.invokeExact(descriptor);
        } catch (Throwable impossible) {
            throw new AssertionError("a C function throws nothing", impossible);
        }
        return new RangeSet(data);
    }

    private static MethodHandle function(String name, FunctionDescriptor signature) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(linker.defaultLookup().findOrThrow(name), signature);
    }
}
