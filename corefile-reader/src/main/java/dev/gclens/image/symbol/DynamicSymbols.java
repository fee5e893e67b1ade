package dev.gclens.image.symbol;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.elf.DynamicSection;
import dev.gclens.image.elf.Fields;
import java.lang.foreign.MemorySegment;

/** Finds a module's exported symbols in the process's own memory, for when its file is not at hand. */
final class DynamicSymbols {
    private static final long HASH = 4;
    private static final long STRINGS = 5;
    private static final long SYMBOLS = 6;
    private static final long GNU_HASH = 0x6ffffef5;

    private final Memory memory;
    private final LoadedModule module;

    private DynamicSymbols(Memory memory, LoadedModule module) {
        this.memory = memory;
        this.module = module;
    }

    /** The table is short or empty if the snapshot did not save it. */
    static SymbolTable of(Memory memory, LoadedModule module) {
        DynamicSymbols dynamic = new DynamicSymbols(memory, module);
        long size = dynamic.count() * SymbolTable.entrySize(memory.wordSize());
        return new SymbolTable(Fields.part(dynamic.table(SYMBOLS), 0, size), dynamic.table(STRINGS), memory.wordSize());
    }

    /** ELF does not state the number of symbols, but each kind of hash table implies it. */
    private long count() {
        MemorySegment hash = table(HASH);
        if (hash.byteSize() >= 8) {
            return Fields.unsigned32(hash, 4);
        }
        hash = table(GNU_HASH);
        if (hash.byteSize() < 16) {
            return 0;
        }
        long firstHashed = Fields.unsigned32(hash, 4);
        long buckets = 16 + Fields.unsigned32(hash, 8) * memory.wordSize();
        long chains = buckets + 4 * Fields.unsigned32(hash, 0);
        long last = firstHashed;
        for (long at = buckets; at < chains && at + 4 <= hash.byteSize(); at += 4) {
            last = Math.max(last, Fields.unsigned32(hash, at));
        }
        // An odd entry ends a chain.
        for (long at = chains + 4 * (last - firstHashed); at + 4 <= hash.byteSize(); at += 4, last++) {
            if ((Fields.signed32(hash, at) & 1) != 0) {
                return last + 1;
            }
        }
        return 0;
    }

    /** The saved bytes from where a dynamic entry points to the end of that mapping. */
    private MemorySegment table(long tag) {
        long value = new DynamicSection(memory, module.dynamic()).value(tag);
        // glibc's loader relocates these entries, and musl's does not.
        long address = module.contains(value) ? value : value + module.bias();
        Mapping mapping = value == 0 ? null : memory.mappingAt(address);
        return mapping != null && mapping.hasBytes()
                ? mapping.bytes().asSlice(address - mapping.start())
                : MemorySegment.NULL;
    }
}
