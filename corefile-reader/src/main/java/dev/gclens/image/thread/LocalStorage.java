package dev.gclens.image.thread;

import dev.gclens.image.Addresses;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.ProgramHeader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds thread-local storage from a thread pointer: through glibc's vector of blocks, or the modules' PT_TLS sizes. */
final class LocalStorage {
    /** What glibc reserves beyond the static blocks, for libraries that it loads later. */
    private static final int SURPLUS = 1664;

    private static final int MAX_MODULES = 4096;

    private final Memory memory;
    private final ThreadLayout layout;
    private final int word;
    private final long sizeInModules;
    private final int surplus;

    /** A module's block, and what malloc gave for it, which is 0 for a static block. */
    private record Block(long start, long allocation) {}

    LocalStorage(ProcessImage image, ThreadLayout layout) {
        this.memory = image.memory();
        this.layout = layout;
        this.word = memory.wordSize();
        long size = layout.storageBelowPointer() ? 0 : 2L * word;
        for (LoadedModule module : image.modules()) {
            Optional<ProgramHeader> storage = storageHeader(module);
            if (storage.isPresent()) {
                long alignment = Math.max(1, storage.get().alignment());
                size = Addresses.alignUp(size, alignment)
                        + Addresses.alignUp(storage.get().memorySize(), alignment);
            }
        }
        this.sizeInModules = size;
        // A static program reserves less, so that its first frames lie where the surplus would.
        this.surplus = image.modules().size() > 1 ? SURPLUS : 0;
    }

    /** The static storage of a thread of any C library. */
    Range fromModules(long threadPointer) {
        return layout.storageBelowPointer()
                ? new Range(threadPointer - sizeInModules, threadPointer)
                : new Range(threadPointer + 2L * word, threadPointer + sizeInModules);
    }

    /** The static storage, then each dynamic block. */
    List<Range> of(Descriptor descriptor) {
        long pointer = descriptor.threadPointer();
        List<Range> ranges = new ArrayList<>();
        // Some versions enter a static block in the vector only once it has been asked for.
        boolean listsStaticBlocks = memory.mappingAt(memory.wordOr(vector(pointer) + 2L * word, 0)) != null;
        long lowest = listsStaticBlocks ? pointer : pointer - sizeInModules;
        for (Block block : blocks(pointer)) {
            if (memory.mappingAt(block.allocation()) == null) {
                lowest = listsStaticBlocks ? Math.min(lowest, block.start()) : lowest;
            } else {
                // Only glibc's malloc has a header that says how long the block is.
                long chunkSize = memory.wordOr(block.allocation() - word, 0) & -8;
                long length = block.allocation() + chunkSize - word - block.start();
                ranges.add(Range.ofLength(
                        block.start(), length > 0 && length <= sizeInModules + SURPLUS ? length : sizeInModules));
            }
        }
        Range fixed = layout.storageBelowPointer()
                ? new Range(lowest - surplus, pointer)
                : new Range(pointer + 2L * word, pointer + sizeInModules + surplus);
        ranges.addFirst(descriptor.stack().isEmpty() ? fixed : fixed.intersection(descriptor.stack()));
        return ranges;
    }

    /** What glibc took from malloc for this thread's storage. */
    List<Long> allocations(Descriptor descriptor) {
        List<Long> allocations = new ArrayList<>(List.of(vector(descriptor.threadPointer()) - 2L * word));
        for (Block block : blocks(descriptor.threadPointer())) {
            allocations.add(block.allocation());
        }
        return allocations;
    }

    /** Entries are two words. Entry -1 is the length, entry 0 a generation, and the rest are the modules' blocks. */
    private List<Block> blocks(long threadPointer) {
        long vector = vector(threadPointer);
        long length = Math.clamp(memory.wordOr(vector - 2L * word, 0), 0, MAX_MODULES);
        List<Block> blocks = new ArrayList<>();
        for (long module = 1; module <= length; module++) {
            long entry = vector + 2 * module * word;
            long start = memory.wordOr(entry, 0);
            if (memory.mappingAt(start) != null) {
                blocks.add(new Block(start, memory.wordOr(entry + word, 0)));
            }
        }
        return blocks;
    }

    private long vector(long threadPointer) {
        return memory.wordOr(threadPointer + (layout.storageBelowPointer() ? word : 0), 0);
    }

    private Optional<ProgramHeader> storageHeader(LoadedModule module) {
        Mapping first = memory.mappingAt(module.segments().getFirst().range().start());
        return first == null
                ? Optional.empty()
                : ElfFile.parse(first.bytes()).flatMap(elf -> elf.programHeader(ProgramHeader.TLS));
    }
}
