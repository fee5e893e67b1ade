package dev.gclens.image.symbol;

import dev.gclens.image.Addresses;
import dev.gclens.image.Architecture;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.ProgramHeader;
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
            return new ThreadLocalRelocations(image, module, file).block();
        }
        long alignment = Math.max(1, header.alignment());
        if (image.architecture() == Architecture.AARCH64) {
            return Optional.of(new Fixed(Addresses.alignUp(16, alignment)));
        }
        long end = Addresses.alignUp(header.address() + header.memorySize(), alignment);
        return Optional.of(new Fixed(header.address() - end));
    }
}
