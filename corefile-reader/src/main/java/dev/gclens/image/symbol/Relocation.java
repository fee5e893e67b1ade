package dev.gclens.image.symbol;

import dev.gclens.image.Memory;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.Section;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One word that the loader fills in.
 *
 * @param offset its address before loading
 * @param symbol an index into {@code symbols}, or 0
 */
record Relocation(int type, long offset, SymbolTable symbols, long symbol, long addend) {
    private static final Set<String> TABLES = Set.of(".rela.dyn", ".rela.plt", ".rel.dyn");

    static Stream<Relocation> in(ElfFile file) {
        List<Section> sections = file.sections();
        return sections.stream()
                .filter(section ->
                        TABLES.contains(section.name()) && Integer.compareUnsigned(section.link(), sections.size()) < 0)
                .flatMap(section -> in(
                        section.bytes(),
                        new SymbolTable(
                                sections.get(section.link()).bytes(),
                                stringsOf(sections, section.link()),
                                file.wordSize()),
                        file.wordSize()));
    }

    private static MemorySegment stringsOf(List<Section> sections, int symbols) {
        int link = sections.get(symbols).link();
        return Integer.compareUnsigned(link, sections.size()) < 0
                ? sections.get(link).bytes()
                : MemorySegment.NULL;
    }

    private static Stream<Relocation> in(MemorySegment table, SymbolTable symbols, int word) {
        int size = word == 8 ? 24 : 8;
        return LongStream.range(0, table.byteSize() / size).mapToObj(index -> {
            long information = Memory.word(table, index * size + word, word);
            return new Relocation(
                    (int) (word == 8 ? information : information & 0xff),
                    Memory.word(table, index * size, word),
                    symbols,
                    information >>> (word == 8 ? 32 : 8),
                    word == 8 ? Memory.word(table, index * size + 16, word) : 0);
        });
    }

    /** Whether the loader puts a named function's address there: GLOB_DAT and JUMP_SLOT, on x86-64 and on aarch64. */
    boolean imports(String function) {
        return (type == 6 || type == 7 || type == 1025 || type == 1026) && symbols.isNamed(symbol, function);
    }

    /** Whether it asks the function at {@code resolver} for the address: IRELATIVE, on the same two. */
    boolean asks(long resolver) {
        return (type == 37 || type == 1032) && addend == resolver;
    }
}
