package dev.gclens.image.malloc;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * What the allocators of Zig 0.14 and 0.15 have taken back, of the mappings that they divide. Their safe builds overwrite
 * what is freed, so only the layouts of release builds are read. No symbol is needed.
 */
public final class ZigSlots {
    private static final int WORD = Long.BYTES;
    private static final int PAGE = 4096;

    private static final int SMP_CLASSES = 13;
    private static final int SMP_THREAD_BYTES = 256;
    private static final int SMP_THREAD_ALIGNMENT = 128;

    private static final long BUCKET = 128 << 10;
    private static final long CANARY = 0x9232_A6FF_85DF_F10FL;

    /** For slots of one word. */
    private static final int LONGEST_BUCKET_HEADER = 2100;

    private static final long LARGEST_ARENA_BUFFER = 1L << 30;

    private final ProcessImage image;
    private final Memory memory;
    private final RangeSet foreign;
    private final List<Range> released = new ArrayList<>();
    private final Map<Long, RangeSet> releasedInBuckets = new HashMap<>();
    private final RangeSet releasedElsewhere;
    private boolean reusesSlots;

    /** {@code variables} are the static data and the live frames, and {@code foreign} is known to be no allocator's. */
    public ZigSlots(ProcessImage image, List<Range> variables, RangeSet foreign) {
        this.image = image;
        this.memory = image.memory();
        this.foreign = foreign;
        if (memory.wordSize() == WORD) {
            readSmpThreads();
            readArenas(variables);
        }
        this.releasedElsewhere = new RangeSet(released);
    }

    public boolean isReleased(long address) {
        return releasedElsewhere.contains(address)
                || releasedInBuckets
                        .computeIfAbsent(address & -BUCKET, this::readBucket)
                        .contains(address);
    }

    /** Whether {@code smp_allocator} is in use, whose slots keep all but the first word of their last owner. */
    public boolean reusesSlots() {
        return reusesSlots;
    }

    /** Each thread's record has, for each power of two from a word on, the next unused slot, and then a list of freed ones. */
    private void readSmpThreads() {
        Set<Long> threads = new TreeSet<>();
        for (Range data : image.executable().map(LoadedModule::data).orElse(List.of())) {
            memory.forEachWord(data, (slot, value) -> {
                if (isMapped(value)) {
                    threads.add(slot & -SMP_THREAD_ALIGNMENT);
                }
            });
        }
        threads.removeIf(thread -> !isSmpThread(thread));
        reusesSlots = !threads.isEmpty();
        for (long thread : threads) {
            for (int index = 0; index < SMP_CLASSES; index++) {
                released.addAll(
                        freeList(memory.word(thread + (long) (SMP_CLASSES + index) * WORD), (long) WORD << index));
            }
        }
    }

    private boolean isSmpThread(long thread) {
        Range padding = new Range(thread + (2 * SMP_CLASSES + 1) * WORD, thread + SMP_THREAD_BYTES);
        return memory.has(thread, SMP_THREAD_BYTES)
                && memory.anyWord(Range.ofLength(thread, SMP_CLASSES * WORD), _ -> true)
                && memory.anyWord(Range.ofLength(thread, 2 * SMP_CLASSES * WORD), slot -> slot % PAGE != 0)
                && !memory.anyWord(padding, _ -> true)
                && IntStream.range(0, 2 * SMP_CLASSES).allMatch(index -> {
                    long slot = memory.word(thread + (long) index * WORD);
                    return slot == 0
                            || (slot % (WORD << index % SMP_CLASSES) == 0
                                    && isMapped(index < SMP_CLASSES ? slot - 1 : slot));
                });
    }

    /** Empty unless each link is to a slot of that size. */
    private List<Range> freeList(long first, long size) {
        Set<Range> slots = new LinkedHashSet<>();
        for (long slot = first; slot != 0; slot = memory.wordOr(slot, 0)) {
            if (slot % size != 0 || !isMapped(slot) || !slots.add(Range.ofLength(slot, size))) {
                return List.of();
            }
        }
        return List.copyOf(slots);
    }

    /** A buffer begins with its size and a link. The arena points to the newest one's link, and then says how much is used. */
    private void readArenas(List<Range> variables) {
        Map<Range, Long> used = new HashMap<>();
        for (Range range : variables) {
            memory.forEachWord(range, (slot, link) -> {
                long size = link % PAGE == WORD && isMapped(link) ? memory.wordOr(link - WORD, 0) : 0;
                long next = size == 0 ? 0 : memory.wordOr(link, -1);
                long end = memory.wordOr(slot + WORD, -1);
                if (size > 2 * WORD
                        && size < LARGEST_ARENA_BUFFER
                        && isMapped(link - WORD + size - 1)
                        && (next == 0 || next % PAGE == WORD)
                        && end >= 0
                        && end <= size) {
                    // An old copy of the arena may say less.
                    used.merge(new Range(link + WORD, link - WORD + size), end, Math::max);
                }
            });
        }
        used.forEach((buffer, end) -> released.add(new Range(buffer.start() + end, buffer.end())));
    }

    /** DebugAllocator ends a page of slots with a canary, how many it has handed out, and a bit for each that is in use. */
    private RangeSet readBucket(long page) {
        long end = page + BUCKET;
        for (long canary = end - 3 * WORD; canary > end - LONGEST_BUCKET_HEADER; canary -= WORD) {
            if (memory.wordOr(canary, 0) == CANARY) {
                long bits = canary + 2 * WORD;
                long count = (int) memory.wordOr(canary + WORD, 0);
                long size = slotSize(new Range(page, canary - 2 * WORD), count, end - bits);
                return new RangeSet(LongStream.range(0, size == 0 ? 0 : count)
                        .filter(slot -> (memory.wordOr(bits + slot / Long.SIZE * WORD, -1) >>> slot & 1) == 0)
                        .mapToObj(slot -> Range.ofLength(page + slot * size, size))
                        .toList());
            }
        }
        return RangeSet.EMPTY;
    }

    /** The least that suits the number of bits, and that leaves nothing written beyond the slots handed out; or 0. */
    private long slotSize(Range slots, long count, long bitBytes) {
        return LongStream.iterate(WORD, size -> size < BUCKET, size -> 2 * size)
                .filter(size -> Math.ceilDiv(slots.length() / size, Long.SIZE) * WORD == bitBytes
                        && count <= slots.length() / size)
                .filter(size -> !memory.anyWord(new Range(slots.start() + count * size, slots.end()), _ -> true))
                .findFirst()
                .orElse(0);
    }

    private boolean isMapped(long address) {
        Mapping mapping = memory.mappingAt(address);
        return mapping != null && mapping.writable() && mapping.path() == null && !foreign.contains(address);
    }
}
