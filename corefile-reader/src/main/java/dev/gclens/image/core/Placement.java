package dev.gclens.image.core;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.elf.DynamicSection;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.Fields;
import dev.gclens.image.elf.ProgramHeader;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The claim that an ELF file was loaded with a certain bias, and the ways to test it against memory. */
record Placement(ElfFile elf, List<ProgramHeader> loads, long bias) {
    private static final int MAX_HEADERS = 256;
    private static final int FIRST_PAGE = 4096;
    private static final int DEBUG_TAG = 21;

    /** With the file's first byte at {@code start}. Empty if it is not a file that can be loaded. */
    static Optional<Placement> startingAt(ElfFile elf, long start) {
        return withBias(elf, 0).map(unmoved -> new Placement(elf, unmoved.loads, start - unmoved.start()));
    }

    static Optional<Placement> withBias(ElfFile elf, long bias) {
        boolean loadable = elf.type() == ElfFile.EXECUTABLE || elf.type() == ElfFile.SHARED_OBJECT;
        if (!loadable || elf.architecture().isEmpty() || elf.programHeaderCount() > MAX_HEADERS) {
            return Optional.empty();
        }
        List<ProgramHeader> loads = new ArrayList<>();
        for (ProgramHeader header : elf.programHeaders()) {
            if (header.type() == ProgramHeader.LOAD && header.memorySize() > 0) {
                loads.add(header);
            }
        }
        return loads.isEmpty() ? Optional.empty() : Optional.of(new Placement(elf, loads, bias));
    }

    long start() {
        return bias + loads.getFirst().address() - loads.getFirst().offset();
    }

    Range range(int headerType) {
        return elf.programHeader(headerType).map(header -> header.range(bias)).orElse(Range.EMPTY);
    }

    /** Whether the process's mappings are those that a loader makes, and not just a view of the file as data. */
    boolean fits(Memory memory) {
        Mapping code = null;
        for (ProgramHeader load : loads) {
            Range range = load.range(bias);
            if (range.start() < 0 || range.isEmpty() || load.fileSize() < 0 || load.fileSize() > load.memorySize()) {
                return false;
            }
            if (load.executable()) {
                if (!load.writable() && load.fileSize() < load.memorySize()) {
                    // A separate debug file has no code. Zig's panic handler maps those to print its trace.
                    return false;
                }
                code = memory.mappingAt(range.end() - 1);
            }
            if (!load.writable() || load.fileSize() == 0) {
                continue;
            }
            Mapping data = memory.mappingAt(range.start());
            if (data == null || memory.mappingAt(range.end() - 1) == null || (data.equals(code) && !data.writable())) {
                return false;
            }
            if (data.path() != null && data.fileOffset() + range.start() - data.start() != load.offset()) {
                return false;
            }
        }
        return true;
    }

    /** Whether this file is the one whose first page the snapshot holds. Stripping a file does not change the answer. */
    boolean matches(ElfFile mapped) {
        if (elf.entry() != mapped.entry() || !elf.programHeaders().equals(mapped.programHeaders())) {
            return false;
        }
        String buildId = mapped.buildId();
        if (!buildId.isEmpty()) {
            return buildId.equals(elf.buildId());
        }
        long from = mapped.programHeaderOffset();
        long end = Math.min(loads.getFirst().fileSize(), mapped.bytes().byteSize());
        long length = Math.min(end, FIRST_PAGE) - from;
        return Fields.part(elf.bytes(), from, length).mismatch(Fields.part(mapped.bytes(), from, length)) < 0;
    }

    /** Whether the files' first headers agree on what is not loaded too, such as the symbols. */
    boolean hasSameSections(ElfFile mapped) {
        long length = mapped.programHeaderOffset();
        return Fields.part(elf.bytes(), 0, length).mismatch(Fields.part(mapped.bytes(), 0, length)) < 0;
    }

    /**
     * Whether the dynamic section in memory is this file's, as the loader leaves it. It holds the sizes and places of
     * the file's tables, so it is the best evidence left in a snapshot without first pages.
     */
    boolean matchesDynamicSection(Memory memory) {
        Optional<ProgramHeader> dynamic = elf.programHeader(ProgramHeader.DYNAMIC);
        if (dynamic.isEmpty()) {
            return true;
        }
        MemorySegment entries = elf.bytes(dynamic.get());
        long address = bias + dynamic.get().address();
        int size = elf.wordSize();
        for (long at = 0; at + 2L * size <= entries.byteSize(); at += 2L * size) {
            long tag = Memory.word(entries, at, size);
            long moved = memory.wordOr(address + at + size, -1) - Memory.word(entries, at + size, size);
            if (memory.wordOr(address + at, -1) != tag || (moved != 0 && moved != bias && tag != DEBUG_TAG)) {
                return false;
            }
        }
        return true;
    }

    /** The loader's {@code r_debug}, or 0. */
    long debugRendezvous(Memory memory) {
        return new DynamicSection(memory, range(ProgramHeader.DYNAMIC)).value(DEBUG_TAG);
    }

    LoadedModule toModule(String path, boolean isExecutable, @Nullable Path file) {
        List<LoadedModule.Segment> segments = new ArrayList<>();
        for (ProgramHeader load : loads) {
            segments.add(new LoadedModule.Segment(load.range(bias), load.writable(), load.executable()));
        }
        return new LoadedModule(
                path,
                isExecutable,
                bias,
                List.copyOf(segments),
                range(ProgramHeader.RELRO),
                range(ProgramHeader.DYNAMIC),
                elf.buildId(),
                file);
    }
}
