package dev.gclens.image.thread;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds glibc's descriptors of running and finished threads. It follows glibc's own lists, because cores by qemu-user,
 * and those of i386 by gdb, have no thread pointers.
 */
final class DescriptorSearch {
    private static final int SIZE_VARIES_BY = 128;

    private final Memory memory;
    private final ThreadLayout layout;
    private final Map<Long, Descriptor> found = new LinkedHashMap<>();

    private DescriptorSearch(Memory memory, ThreadLayout layout) {
        this.memory = memory;
        this.layout = layout;
    }

    static Collection<Descriptor> in(ProcessImage image, ThreadLayout layout) {
        DescriptorSearch search = new DescriptorSearch(image.memory(), layout);
        for (LoadedModule module : holdersOfListHeads(image)) {
            for (Range data : module.data()) {
                image.memory().forEachWord(data, search::visitPossibleHead);
            }
        }
        for (ThreadState thread : image.threads()) {
            search.followFrom(thread.threadPointer());
        }
        return search.found.values();
    }

    /** The loader since glibc 2.34, libpthread before, and the executable if it is static. */
    private static List<LoadedModule> holdersOfListHeads(ProcessImage image) {
        List<LoadedModule> holders = new ArrayList<>();
        for (LoadedModule module : image.modules()) {
            if (module.name().startsWith("ld-") || module.name().startsWith("libpthread")) {
                holders.add(module);
            }
        }
        return holders.isEmpty() && !image.modules().isEmpty()
                ? List.of(image.modules().getFirst())
                : holders;
    }

    /** Where the descriptor ends at the thread pointer, its size varies between versions, and its links show its start. */
    private void followFrom(long threadPointer) {
        if (layout.storageBelowPointer()) {
            follow(threadPointer);
        } else if (found.values().stream().noneMatch(descriptor -> descriptor.threadPointer() == threadPointer)) {
            long links = threadPointer - layout.descriptorSize() + layout.listOffset();
            memory.forEachWord(new Range(links - SIZE_VARIES_BY, links + SIZE_VARIES_BY), (slot, next) -> {
                if (next != slot && memory.wordOr(next + memory.wordSize(), 0) == slot) {
                    follow(slot - layout.listOffset());
                }
            });
        }
    }

    private void visitPossibleHead(long address, long next) {
        if (memory.wordOr(next + memory.wordSize(), 0) == address) {
            follow(next - layout.listOffset());
        }
    }

    private void follow(long first) {
        for (long address = first; !found.containsKey(address); ) {
            Optional<Descriptor> descriptor = Descriptor.at(memory, layout, address);
            if (descriptor.isEmpty()) {
                return;
            }
            found.put(address, descriptor.get());
            address = memory.word(address + layout.listOffset()) - layout.listOffset();
        }
    }
}
