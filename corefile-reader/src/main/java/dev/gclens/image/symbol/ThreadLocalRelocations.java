package dev.gclens.image.symbol;

import dev.gclens.image.Architecture;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.Section;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a library's thread-local block: the loader has written its place wherever the library refers to it. */
record ThreadLocalRelocations(ProcessImage image, LoadedModule module, ElfFile file) {
    private static final Set<String> TABLES = Set.of(".rela.dyn", ".rela.plt", ".rel.dyn");

    /** A descriptor's argument is either a distance from the thread pointer or, above this, an address. */
    private static final long LARGEST_DISTANCE = 1 << 22;

    Optional<ThreadLocalBlock> block() {
        int word = file.wordSize();
        int size = word == 8 ? 24 : 8;
        List<Section> sections = file.sections();
        for (Section section : sections) {
            if (!TABLES.contains(section.name()) || Integer.compareUnsigned(section.link(), sections.size()) >= 0) {
                continue;
            }
            SymbolTable symbols = new SymbolTable(sections.get(section.link()).bytes(), MemorySegment.NULL, word);
            MemorySegment table = section.bytes();
            for (long at = 0; at + size <= table.byteSize(); at += size) {
                long information = Memory.word(table, at + word, word);
                long symbol = information >>> (word == 8 ? 32 : 8);
                if (symbol == 0 || symbols.isDefined(symbol)) {
                    long offset = (word == 8 ? Memory.word(table, at + 16, word) : 0)
                            + (symbol == 0 ? 0 : symbols.value((int) symbol));
                    int type = (int) (word == 8 ? information : information & 0xff);
                    ThreadLocalBlock block = block(type, module.bias() + Memory.word(table, at, word), offset);
                    if (block != null) {
                        return Optional.of(block);
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** From one relocation, which refers to the variable at {@code offset} in the block. */
    private @Nullable ThreadLocalBlock block(int type, long slot, long offset) {
        return switch (image.architecture()) {
            case I386 -> type == 35 /* TLS_DTPMOD32 */ ? listed(slot) : null;
            case X86_64 ->
                switch (type) {
                    case 16 /* DTPMOD64 */ -> listed(slot);
                    case 18 /* TPOFF64 */ -> fixed(slot, offset);
                    case 36 /* TLSDESC */ -> described(slot, offset);
                    default -> null;
                };
            case AARCH64 ->
                switch (type) {
                    case 1028 /* TLS_DTPMOD */ -> listed(slot);
                    case 1030 /* TLS_TPREL */ -> fixed(slot, offset);
                    case 1031 /* TLSDESC */ -> described(slot, offset);
                    default -> null;
                };
        };
    }

    private @Nullable ThreadLocalBlock described(long descriptor, long offset) {
        long slot = descriptor + file.wordSize();
        long argument = image.memory().wordOr(slot, 0);
        return argument < LARGEST_DISTANCE ? fixed(slot, offset) : listed(argument);
    }

    private @Nullable ThreadLocalBlock fixed(long slot, long offset) {
        Memory memory = image.memory();
        return memory.has(slot, file.wordSize()) ? new ThreadLocalBlock.Fixed(memory.word(slot) - offset) : null;
    }

    private @Nullable ThreadLocalBlock listed(long slot) {
        long index = image.memory().wordOr(slot, 0);
        int word = file.wordSize();
        boolean musl = image.modules().stream().anyMatch(loaded -> loaded.path().contains("musl"));
        long vector = image.architecture() == Architecture.AARCH64 ? 0 : word;
        return index <= 0 ? null : new ThreadLocalBlock.Listed(vector, index, musl ? word : 2 * word);
    }
}
