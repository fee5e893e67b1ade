package dev.gclens.image.symbol;

import dev.gclens.image.Addresses;
import dev.gclens.image.Architecture;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.ProgramHeader;
import dev.gclens.image.elf.Section;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;

/** How to find one module's thread-local variables in any thread. */
sealed interface ThreadLocalBlock {
    /** The block's first byte, or 0 if this thread has none. */
    long start(Memory memory, long threadPointer);

    /** At a fixed distance from the thread pointer. */
    record Fixed(long distance) implements ThreadLocalBlock {
        @Override
        public long start(Memory memory, long threadPointer) {
            return threadPointer + distance;
        }
    }

    /** Listed in the thread's vector of blocks, which the word at {@code vectorOffset} from the pointer leads to. */
    record Listed(long vectorOffset, long index, int entrySize) implements ThreadLocalBlock {
        @Override
        public long start(Memory memory, long threadPointer) {
            long vector = memory.wordOr(threadPointer + vectorOffset, 0);
            // glibc keeps the length before its entries of two words, and musl in the first of its single words.
            long length = memory.wordOr(entrySize > memory.wordSize() ? vector - entrySize : vector, 0);
            long block = index <= length ? memory.wordOr(vector + index * entrySize, 0) : 0;
            return memory.has(block, 1) ? block : 0;
        }
    }

    static Optional<ThreadLocalBlock> of(ProcessImage image, LoadedModule module, ElfFile file, ProgramHeader header) {
        if (!module.isExecutable()) {
            return ofLibrary(image, module, file);
        }
        long alignment = Math.max(1, header.alignment());
        if (image.architecture() == Architecture.AARCH64) {
            return Optional.of(new Fixed(Addresses.alignUp(16, alignment)));
        }
        long end = Addresses.alignUp(header.address() + header.memorySize(), alignment);
        return Optional.of(new Fixed(header.address() - end));
    }

    /** The loader has written the answer wherever the library refers to a variable of its own. */
    private static Optional<ThreadLocalBlock> ofLibrary(ProcessImage image, LoadedModule module, ElfFile file) {
        int word = file.wordSize();
        List<Section> sections = file.sections();
        for (Section section : sections) {
            if (!(section.name().equals(".rela.dyn") || section.name().equals(".rel.dyn"))
                    || Integer.compareUnsigned(section.link(), sections.size()) >= 0) {
                continue;
            }
            SymbolTable symbols = new SymbolTable(sections.get(section.link()).bytes(), MemorySegment.NULL, word);
            MemorySegment table = section.bytes();
            int size = word == 8 ? 24 : 8;
            for (long at = 0; at + size <= table.byteSize(); at += size) {
                long information = Memory.word(table, at + word, word);
                long type = word == 8 ? information & 0xffffffffL : information & 0xff;
                long symbol = information >>> (word == 8 ? 32 : 8);
                boolean givesIndex = type == moduleIndexRelocation(image.architecture());
                boolean givesDistance = word == 8 && type == distanceRelocation(image.architecture());
                if ((givesIndex || givesDistance) && (symbol == 0 || symbols.isDefined(symbol))) {
                    long value = image.memory().wordOr(module.bias() + Memory.word(table, at, word), 0);
                    if (givesIndex) {
                        return value == 0 ? Optional.empty() : Optional.of(listed(image, value));
                    }
                    long offset = Memory.word(table, at + 16, word) + (symbol == 0 ? 0 : symbols.value((int) symbol));
                    return Optional.of(new Fixed(value - offset));
                }
            }
        }
        return Optional.empty();
    }

    private static ThreadLocalBlock listed(ProcessImage image, long index) {
        int word = image.architecture().wordSize();
        boolean musl = image.modules().stream().anyMatch(module -> module.path().contains("musl"));
        return new Listed(image.architecture() == Architecture.AARCH64 ? 0 : word, index, musl ? word : 2 * word);
    }

    /** R_*_DTPMOD. */
    private static int moduleIndexRelocation(Architecture architecture) {
        return switch (architecture) {
            case X86_64 -> 16;
            case AARCH64 -> 1028;
            case I386 -> 35;
        };
    }

    /** R_X86_64_TPOFF64 and R_AARCH64_TLS_TPREL. */
    private static int distanceRelocation(Architecture architecture) {
        return architecture == Architecture.AARCH64 ? 1030 : 18;
    }
}
