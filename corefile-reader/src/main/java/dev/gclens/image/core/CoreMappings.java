package dev.gclens.image.core;

import dev.gclens.image.Mapping;
import dev.gclens.image.Mapping.Content;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.ThreadState;
import dev.gclens.image.core.CoreNotes.MappedFile;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.ProgramHeader;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns a core's segments into mappings, and decides what the absence of a segment's bytes means. */
final class CoreMappings {
    private static final String PRIVATE_ZEROS = "/dev/zero";
    private static final String SHARED_ZEROS = "/dev/zero (deleted)";

    private final ElfFile core;
    private final CoreNotes notes;
    private final TreeMap<Long, MappedFile> files = new TreeMap<>();
    private final MappingOverlay space = new MappingOverlay();
    private final List<Range> meantToBeSaved = new ArrayList<>();
    private long savedBytes;
    private long lostBytes;
    private boolean hasPrivateMemory;
    private boolean hasBlankedStack;

    CoreMappings(ElfFile core, List<ProgramHeader> headers, CoreNotes notes) {
        this.core = core;
        this.notes = notes;
        // gdb writes no segment for what it leaves out, so the list of files is laid down first.
        for (MappedFile file : notes.files()) {
            if (isUserMemory(file.range())) {
                files.put(file.range().start(), file);
                put(file.range(), false, false, Content.MISSING, MemorySegment.NULL, file);
            }
        }
        for (ProgramHeader header : headers) {
            if (header.type() == ProgramHeader.LOAD && isUserMemory(header.range(0))) {
                add(header);
            }
        }
        if (savedBytes > core.bytes().byteSize()) {
            throw CoreReader.damaged("its segments overlap");
        }
        if (!hasPrivateMemory) {
            throw new SnapshotException("the core holds none of the process's private memory: take it again after"
                    + " `echo 0x33 > /proc/PID/coredump_filter`");
        }
    }

    Collection<Mapping> mappings() {
        return space.mappings();
    }

    /** A private mapping of a file is left out of a core only if the process never wrote to it. */
    RangeSet unmodified() {
        RangeSet saved = new RangeSet(meantToBeSaved);
        List<Range> omitted = new ArrayList<>();
        for (MappedFile file : files.values()) {
            omitted.addAll(saved.gapsIn(file.range()));
        }
        return new RangeSet(omitted);
    }

    /** gdb writes zeros for a whole mapping that has a guard made by {@code madvise}. A thread's pointer never leads to zeros. */
    void dropBlanked(List<ThreadState> threads) {
        Memory memory = new Memory(core.wordSize(), mappings());
        for (ThreadState thread : threads) {
            long pointer = thread.threadPointer();
            Mapping home = memory.mappingAt(pointer);
            if (home != null
                    && home.range().contains(thread.stackPointer())
                    && memory.wordOr(pointer, 1) == 0
                    && memory.wordOr(pointer - core.wordSize(), 1) == 0) {
                put(home.range(), true, false, Content.MISSING, MemorySegment.NULL, null);
                hasBlankedStack = true;
            }
        }
    }

    List<String> remarks() {
        if (hasBlankedStack) {
            return List.of(
                    "The core has only zeros for a thread's stack, as gdb before 18 writes one whose guard was made by madvise: take the snapshot with `gclens capture`.");
        }
        if (lostBytes == 0) {
            return List.of();
        }
        return List.of("The core is cut short, and holds " + (int) (100.0 * savedBytes / (savedBytes + lostBytes))
                + "% of the process's memory: for a whole one, run `ulimit -c unlimited` first, and under"
                + " systemd raise ProcessSizeMax and ExternalSizeMax in coredump.conf.");
    }

    private void add(ProgramHeader header) {
        Range range = header.range(0);
        if (header.fileSize() < 0 || header.fileSize() > header.memorySize()) {
            throw CoreReader.damaged("the segment at " + range + " has an impossible size");
        }
        MappedFile file = fileAt(range.start());
        MemorySegment bytes = core.bytes(header);
        long savedEnd = range.start() + bytes.byteSize();
        long promisedEnd = range.start() + header.fileSize();
        boolean writable = header.writable();
        boolean executable = header.executable();
        put(new Range(range.start(), savedEnd), writable, executable, Content.SAVED, bytes, file);
        put(new Range(savedEnd, promisedEnd), writable, executable, Content.MISSING, MemorySegment.NULL, file);

        // qemu-user names no files, and leaves out their code.
        boolean anonymous = file == null
                ? !(executable && !writable && files.isEmpty())
                : file.path().equals(PRIVATE_ZEROS);
        Range omitted = new Range(promisedEnd, range.end());
        boolean isUntouched = anonymous || (file != null && isUntouchedSharedMemory(file, header));
        put(omitted, writable, executable, isUntouched ? Content.UNTOUCHED : Content.MISSING, MemorySegment.NULL, file);

        meantToBeSaved.add(new Range(range.start(), promisedEnd));
        savedBytes += bytes.byteSize();
        lostBytes += promisedEnd - savedEnd;
        hasPrivateMemory |= anonymous && writable && header.fileSize() > 0;
    }

    /** A capture leaves out the parts of shared memory that were not touched, and the whole only if it must. */
    private boolean isUntouchedSharedMemory(MappedFile file, ProgramHeader header) {
        OptionalLong resident = notes.residentBytes(file.range().start());
        boolean isWhollyOmitted = header.fileSize() == 0 && header.range(0).equals(file.range());
        return file.path().equals(SHARED_ZEROS)
                && resident.isPresent()
                && (resident.getAsLong() == 0 || !isWhollyOmitted);
    }

    private void put(
            Range range,
            boolean writable,
            boolean executable,
            Content content,
            MemorySegment bytes,
            @Nullable MappedFile file) {
        String path = null;
        long offset = 0;
        if (file != null && !file.path().equals(PRIVATE_ZEROS) && !file.path().equals(SHARED_ZEROS)) {
            path = file.path();
            offset = file.offset() + range.start() - file.range().start();
        }
        OptionalLong resident = notes.residentBytes(range.start());
        space.put(new Mapping(range, writable, executable, content, bytes, path, offset, resident));
    }

    private @Nullable MappedFile fileAt(long address) {
        Map.Entry<Long, MappedFile> entry = files.floorEntry(address);
        return entry != null && entry.getValue().range().contains(address) ? entry.getValue() : null;
    }

    /** Not so the vsyscall page, which lies in the kernel's half. */
    private boolean isUserMemory(Range range) {
        return range.start() >= 0 && !range.isEmpty() && range.end() <= 1L << (core.wordSize() == 8 ? 57 : 32);
    }
}
