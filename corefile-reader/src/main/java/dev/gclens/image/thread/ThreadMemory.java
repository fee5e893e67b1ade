package dev.gclens.image.thread;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The memory that belongs to each thread. With glibc the ranges come from its own records; with another C library,
 * from the mappings and the thread pointer. What cannot be found is empty.
 */
public final class ThreadMemory {

    private static final Owned NOTHING = new Owned(Range.EMPTY, List.of(), List.of(), Range.EMPTY, 0);

    private static final int MUSL_DESCRIPTOR_WORDS = 25;
    private static final int PAGE = 4096;

    private final ProcessImage image;
    private final Memory memory;
    private final ThreadLayout layout;
    private final LocalStorage storage;
    private final Map<Integer, Owned> byThread = new HashMap<>();
    private final List<Long> leftovers = new ArrayList<>();
    private final RangeSet deadStacks;
    private final boolean isGlibc;

    private record Owned(
            Range stack, List<Range> threadLocal, List<Range> specifics, Range descriptor, long threadPointer) {}

    public static ThreadMemory of(ProcessImage image) {
        return new ThreadMemory(image);
    }

    /** The same image, with the thread pointers that the snapshot lacks taken from glibc's records. */
    public static ProcessImage withThreadPointers(ProcessImage image) {
        ThreadMemory memory = null;
        List<ThreadState> threads = new ArrayList<>();
        for (ThreadState thread : image.threads()) {
            long pointer = thread.threadPointer();
            if (pointer == 0) {
                memory = memory == null ? of(image) : memory;
                pointer = memory.owned(thread).threadPointer();
            }
            threads.add(new ThreadState(
                    thread.id(),
                    thread.programCounter(),
                    thread.stackPointer(),
                    pointer,
                    thread.inSystemCall(),
                    thread.awaitsSignal(),
                    thread.registers()));
        }
        return new ProcessImage(
                image.architecture(),
                image.processId(),
                image.program(),
                image.memory(),
                List.copyOf(threads),
                image.modules(),
                image.initialStackPointer(),
                image.fatalSignal(),
                image.captured(),
                image.remarks(),
                image.arena());
    }

    private ThreadMemory(ProcessImage image) {
        this.image = image;
        this.memory = image.memory();
        this.layout = ThreadLayout.of(image.architecture());
        this.storage = new LocalStorage(image, layout);
        Set<Descriptor> unclaimed = new LinkedHashSet<>(DescriptorSearch.in(image, layout));
        this.isGlibc = !unclaimed.isEmpty();

        // The pointer comes first: ids differ if the snapshot was taken from outside a container.
        Map<Long, Descriptor> byPointer = new HashMap<>();
        Map<Integer, Descriptor> byId = new HashMap<>();
        Descriptor first = null;
        for (Descriptor descriptor : unclaimed) {
            first = descriptor.stack().isEmpty() ? descriptor : first;
            byPointer.put(descriptor.threadPointer(), descriptor);
            byId.put(descriptor.threadId(), descriptor);
        }
        for (ThreadState thread : image.threads()) {
            Descriptor descriptor =
                    thread.threadPointer() != 0 ? byPointer.get(thread.threadPointer()) : byId.get(thread.id());
            if (descriptor == null && thread.threadPointer() == 0 && thread.id() == image.processId()) {
                descriptor = first;
            }
            // A thread made with a bare clone may share its creator's pointer.
            boolean known = descriptor != null && unclaimed.remove(descriptor);
            byThread.put(thread.id(), descriptor != null && known ? described(thread, descriptor) : inferred(thread));
        }

        List<Range> dead = new ArrayList<>();
        for (Descriptor descriptor : unclaimed) {
            if (descriptor.threadId() <= 0) {
                dead.add(descriptor.stack());
                leftovers.addAll(storage.allocations(descriptor));
            }
        }
        this.deadStacks = new RangeSet(dead);
    }

    /**
     * The whole stack that the thread was given, wherever it runs now. Except for the main thread, its upper end holds
     * the descriptor and the static thread-local storage.
     */
    public Range stack(ThreadState thread) {
        return owned(thread).stack();
    }

    /** The static thread-local storage, then the dynamic blocks, which lie in malloc's chunks. */
    public List<Range> threadLocal(ThreadState thread) {
        return owned(thread).threadLocal();
    }

    /** The blocks that hold the values of {@code pthread_setspecific}. The first lies within the descriptor. */
    public List<Range> specifics(ThreadState thread) {
        return owned(thread).specifics();
    }

    public Range descriptor(ThreadState thread) {
        return owned(thread).descriptor();
    }

    /** What {@code pthread_self} returns in this thread, or 0. */
    public long pthreadId(ThreadState thread) {
        return descriptor(thread).start();
    }

    /** The stacks of finished threads, which glibc keeps to use again. */
    public RangeSet deadStacks() {
        return deadStacks;
    }

    /** The addresses of malloc chunks that only the {@link #deadStacks} hold. */
    public List<Long> leftovers() {
        return List.copyOf(leftovers);
    }

    /** Whether glibc's records of threads were found. */
    public boolean isGlibc() {
        return isGlibc;
    }

    private Owned owned(ThreadState thread) {
        return byThread.getOrDefault(thread.id(), NOTHING);
    }

    private Owned described(ThreadState thread, Descriptor descriptor) {
        long start = descriptor.address();
        long end = layout.storageBelowPointer()
                ? start + layout.descriptorSize()
                : descriptor.threadPointer() + 2L * memory.wordSize();
        return new Owned(
                descriptor.stack().isEmpty() ? mappedStack(thread) : descriptor.stack(),
                descriptor.threadPointer() == 0 ? List.of() : List.copyOf(storage.of(descriptor)),
                List.copyOf(descriptor.specifics(memory)),
                new Range(start, end),
                descriptor.threadPointer());
    }

    private Owned inferred(ThreadState thread) {
        long pointer = thread.threadPointer();
        Mapping home = memory.mappingAt(pointer);
        Range stack = mappedStack(thread);
        if (home == null) {
            return new Owned(stack, List.of(), List.of(), Range.EMPTY, pointer);
        }
        long size = (long) MUSL_DESCRIPTOR_WORDS * memory.wordSize();
        Range descriptor = Range.ofLength(layout.storageBelowPointer() ? pointer : pointer - size, size);
        Range local = storage.fromModules(pointer);
        // musl's descriptor records the block that holds it, the stack and the guard.
        for (long at = descriptor.start(); at < descriptor.end(); at += memory.wordSize()) {
            Range block = Range.ofLength(memory.wordOr(at, 0), memory.wordOr(at + memory.wordSize(), 0));
            if (block.contains(descriptor) && (block.start() | block.end()) % PAGE == 0 && block.start() != 0) {
                stack = block.intersection(home.range());
                break;
            }
        }
        return new Owned(stack, local.isEmpty() ? List.of() : List.of(local), List.of(), descriptor, pointer);
    }

    private Range mappedStack(ThreadState thread) {
        boolean isMain = thread.id() == image.processId() && image.initialStackPointer() != 0;
        Mapping mapping = memory.mappingAt(isMain ? image.initialStackPointer() : thread.stackPointer());
        return mapping == null ? Range.EMPTY : mapping.range();
    }
}
