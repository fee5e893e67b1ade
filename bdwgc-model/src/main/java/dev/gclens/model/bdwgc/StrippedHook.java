package dev.gclens.model.bdwgc;

import dev.gclens.image.Architecture;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.ProgramHeader;
import dev.gclens.image.symbol.CodeReferences;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;

/**
 * Finds GC_push_other_roots without symbols. It is the variable that the module's file sets to the function that pushes
 * the stacks, and that function is known by its use of the table of threads.
 */
record StrippedHook(Tables tables, Range threadTable) {
    /** The function names the table within this many bytes. */
    private static final int REACH = 512;

    private static final int JUMP = 0xE9;
    private static final int LANDING_PAD = 0xFA1E_0FF3;

    /**
     * The client's hook, or 0 if the variable has its first value. Absent without the file, and other than on x86-64.
     */
    OptionalLong find() {
        LoadedModule module = tables.module().orElse(null);
        if (module == null || module.file() == null || tables.image().architecture() != Architecture.X86_64) {
            return OptionalLong.empty();
        }
        try (Arena arena = Arena.ofConfined()) {
            return ElfFile.open(module.file(), arena)
                    .map(file -> findIn(file, module))
                    .orElse(OptionalLong.empty());
        }
    }

    private OptionalLong findIn(ElfFile file, LoadedModule module) {
        RangeSet variables = new RangeSet(tables.variables());
        for (ProgramHeader segment : file.programHeaders()) {
            long start = segment.range(module.bias()).start();
            if (segment.type() != ProgramHeader.LOAD || !variables.overlaps(segment.range(module.bias()))) {
                continue;
            }
            MemorySegment bytes = file.bytes(segment);
            for (long offset = -start & 7; offset + Long.BYTES <= bytes.byteSize(); offset += Long.BYTES) {
                long initial = Memory.word(bytes, offset, Long.BYTES) + module.bias();
                if (variables.contains(start + offset) && tables.image().isCode(initial) && pushesStacks(initial)) {
                    long current = tables.field(start + offset, 0);
                    return OptionalLong.of(current == initial ? 0 : current);
                }
            }
        }
        return OptionalLong.empty();
    }

    /** The default either has that work inlined, or jumps straight to it. */
    private boolean pushesStacks(long function) {
        long first = (int) tables.field(function, 0) == LANDING_PAD ? function + 4 : function;
        long code = tables.field(first, 0);
        long body = (code & 0xFF) == JUMP ? first + 5 + (int) (code >>> 8) : first;
        return CodeReferences.in(tables.image(), Range.ofLength(body, REACH)).contains(threadTable.start());
    }
}
