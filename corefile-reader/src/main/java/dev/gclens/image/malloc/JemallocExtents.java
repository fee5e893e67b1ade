package dev.gclens.image.malloc;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.thread.ThreadMemory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Reads jemalloc 5.2 and 5.3 with pages of 4 KiB. A radix tree of two levels, whose root is a variable, has a word for
 * the first page of each extent: the size class in the top 16 bits, the extent's record, and in bit 0 whether it is a slab.
 */
final class JemallocExtents {
    private static final int PAGE_SHIFT = 12;
    private static final long PAGE = 1L << PAGE_SHIFT;
    private static final long LEAF_BYTES = Long.BYTES << 18;
    private static final int CLASS_SHIFT = 48;
    private static final long RECORD_BITS = (1L << CLASS_SHIFT) - 32;

    /** A free extent has the class after the last. */
    private static final int CLASSES = 232;

    // Fields of a record. In the bitmap, a set bit is a free slot.
    private static final int ADDRESS = 8;
    private static final int SIZE = 16;
    private static final int BITMAP = 64;

    private static final int MOST_SLOTS = 512;
    private static final int MOST_CACHED = 8192;
    private static final int STALE_RATIO = 64;

    private final ProcessImage image;
    private final ThreadMemory threads;
    private final Memory memory;
    private final Slots slots = new Slots();
    private boolean isSound = true;

    JemallocExtents(ProcessImage image, ThreadMemory threads) {
        this.image = image;
        this.threads = threads;
        this.memory = image.memory();
    }

    Optional<MallocHeap> read(LoadedModule provider) {
        Set<Long> seen = new HashSet<>();
        if (memory.wordSize() == Long.BYTES) {
            for (Range data : provider.data()) {
                memory.forEachWord(data, (slot, leaf) -> {
                    if (leaf % 64 == 0 && memory.has(leaf, LEAF_BYTES) && isInRoot(slot) && seen.add(leaf)) {
                        readIfLeaf(leaf);
                    }
                });
            }
        }
        if (slots.isEmpty() || !isSound) {
            return Optional.empty();
        }
        image.threads().forEach(thread -> threads.threadLocal(thread).forEach(this::dropCaches));
        slots.addVariables(provider.isExecutable() ? List.of() : provider.data());
        return Optional.of(slots.heap(MallocHeap.Allocator.JEMALLOC));
    }

    /** The root has a word for each GiB, and so is nearly all zeros. */
    private boolean isInRoot(long slot) {
        return LongStream.of(slot - 2 * PAGE, slot + PAGE)
                .anyMatch(start -> !memory.anyWord(Range.ofLength(start, PAGE), _ -> true));
    }

    /** Other pages of an extent may have its word too, and extents that have merged leave stale ones. */
    private void readIfLeaf(long leaf) {
        Range entries = Range.ofLength(leaf, LEAF_BYTES);
        List<Long> firsts = new ArrayList<>();
        int[] strangers = {0};
        memory.forEachWord(entries, (slot, entry) -> {
            Range extent = extentOf(entry);
            long offset = ((slot - leaf) / Long.BYTES * PAGE - extent.start()) & (LEAF_BYTES / Long.BYTES * PAGE - 1);
            if (offset >= extent.length() || memory.mappingAt(extent.end() - 1) == null) {
                strangers[0]++;
            } else if (offset == 0) {
                firsts.add(entry);
            }
        });
        if (strangers[0] > STALE_RATIO * firsts.size() || firsts.size() < 2) {
            return;
        }
        slots.own(entries);
        for (long entry : firsts) {
            long record = entry & RECORD_BITS;
            slots.own(Range.ofLength(record, BITMAP).inWholePages(PAGE));
            slots.own(extentOf(entry));
            if (isActive(memory.wordOr(record, 0), entry >>> CLASS_SHIFT)) {
                add(entry);
            }
        }
    }

    private Range extentOf(long entry) {
        long record = entry & RECORD_BITS;
        return Range.ofLength(memory.wordOr(record + ADDRESS, 0) & -PAGE, memory.wordOr(record + SIZE, 0) & -PAGE);
    }

    /** A record's first word has a state, which is 0 while in use, and above it the class. 5.3 moved both. */
    private static boolean isActive(long bits, long sizeClass) {
        return sizeClass < CLASSES
                && ((bits >>> 16 & 0x3FF) == sizeClass << 2 || (bits >>> 17 & 0x7FF) == sizeClass << 3);
    }

    /** A large allocation has a spare page, in which it starts at a random place. From 5.3.1 it may not fill its class. */
    private void add(long entry) {
        Range extent = extentOf(entry);
        long record = entry & RECORD_BITS;
        long address = memory.word(record + ADDRESS);
        long size = sizeOfClass((int) (entry >>> CLASS_SHIFT));
        boolean isSlab = (entry & 1) != 0;
        long count = isSlab ? extent.length() / size : 1;
        if (isSlab
                && (count > MOST_SLOTS
                        || extent.length() % size != 0
                        || !memory.has(record, BITMAP + Math.ceilDiv(count, 8)))) {
            isSound = false;
        } else {
            BitSet live =
                    isSlab ? BitSet.valueOf(memory.bytes(record + BITMAP, (int) Math.ceilDiv(count, 8))) : new BitSet();
            live.flip(0, (int) count);
            slots.addRun(
                    address,
                    size <= extent.end() - address ? size : Math.max(PAGE, extent.length() - PAGE),
                    live.get(0, (int) count),
                    slot -> slot);
        }
    }

    /** 8, the multiples of 16 up to 64, and then four to each doubling. */
    private static long sizeOfClass(int index) {
        return index <= 4 ? Math.max(8, 16L * index) : (5L + (index - 5) % 4) << (4 + (index - 5) / 4);
    }

    /**
     * Each bin of a thread's cache is three words, with a stack of freed slots. In 5.3 they are the stack's top, a count
     * of requests and, at byte 20, the low bits of its end. In 5.2 the height is at byte 4, and the end comes last.
     */
    private void dropCaches(Range threadLocal) {
        List<Long> stacks = new ArrayList<>();
        memory.forEachWord(threadLocal, (slot, pointer) -> {
            long toEnd = (memory.wordOr(slot + 16, 0) >>> 32) - pointer & 0xFFFF;
            long height = memory.wordOr(slot - 16, 0) >>> 32;
            if (dropIfStack(Range.ofLength(pointer, toEnd))
                    || dropIfStack(new Range(pointer - height * Long.BYTES, pointer))) {
                stacks.add(pointer - Long.BYTES);
            }
        });
        stacks.forEach(slots::drop);
    }

    private boolean dropIfStack(Range stack) {
        if (stack.isEmpty()
                || stack.length() > MOST_CACHED * Long.BYTES
                || stack.length() % Long.BYTES != 0
                || slots.liveSlotAt(stack.start()).length() < PAGE
                || !memory.has(stack.start(), stack.length())) {
            return false;
        }
        long[] cached = LongStream.iterate(stack.start(), at -> at < stack.end(), at -> at + Long.BYTES)
                .map(memory::word)
                .toArray();
        long size = slots.liveSlotAt(cached[0]).length();
        boolean isStack = size > 0
                && LongStream.of(cached).allMatch(slot -> slots.liveSlotAt(slot).equals(Range.ofLength(slot, size)));
        if (isStack) {
            LongStream.of(cached).forEach(slots::drop);
        }
        return isStack;
    }
}
