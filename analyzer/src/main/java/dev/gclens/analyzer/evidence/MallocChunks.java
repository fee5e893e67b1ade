package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.TypeMap;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.malloc.MallocHeap;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What any malloc leaves: a chunk may hold all of its last owner's words. All but musl's round a request up. */
sealed class MallocChunks implements Allocator permits GlibcChunks {
    private static final int MANY_COPIES = 16;
    private static final int LARGE_MAJORITY = 4;

    private final Memory memory;
    private final MallocHeap malloc;
    private final TypeMap types;
    private final Targets targets;
    private final boolean isZeroing;
    private @Nullable Boolean hasStrayPointers;

    MallocChunks(Subject subject, Targets targets) {
        this.memory = subject.memory();
        this.malloc = subject.malloc();
        this.types = subject.types();
        this.targets = targets;
        this.isZeroing = malloc.allocator() == MallocHeap.Allocator.JEMALLOC
                && subject.observed().isJemallocZeroing();
    }

    static Allocator of(Subject subject, Targets targets) {
        return switch (subject.malloc().allocator()) {
            case GLIBC, UNUSED -> new GlibcChunks(subject, targets);
            case MUSL, JEMALLOC, MIMALLOC, OTHER -> new MallocChunks(subject, targets);
        };
    }

    /** mimalloc links its free slots through it. musl and jemalloc write nothing into one. */
    @Override
    public boolean overwritesFirstWord(Range allocation) {
        return malloc.allocator() != MallocHeap.Allocator.MUSL && malloc.allocator() != MallocHeap.Allocator.JEMALLOC;
    }

    /**
     * Most programs never put a collected object's address into malloc's memory, and its freed part shows that. The live
     * chunks show whether the program copies pointers there or, if they are cleaned, leftovers of its stack.
     */
    @Override
    public boolean hasStrayPointers() {
        if (hasStrayPointers == null) {
            hasStrayPointers = (!isZeroing && hasPointerInFreedMemory()) || hasCopies();
        }
        return hasStrayPointers;
    }

    @Override
    public boolean cleans() {
        return isZeroing;
    }

    private boolean hasPointerInFreedMemory() {
        return malloc.extent().ranges().stream()
                .anyMatch(range -> memory.find(
                                range,
                                heapBounds(),
                                (slot, value) -> malloc.chunkAt(slot) < 0 && targets.of(value) != Target.NONE)
                        .isPresent());
    }

    private boolean hasCopies() {
        Map<Target, Long> live = new EnumMap<>(Target.class);
        for (Range range : malloc.extent().ranges()) {
            memory.forEachWordIn(range, heapBounds(), (slot, value) -> {
                if (malloc.chunkAt(slot) >= 0) {
                    boolean isRemnant = targets.hasLowByteReplaced(value) && !targets.isExact(value);
                    live.merge(isRemnant ? Target.FREE : targets.of(value), 1L, Long::sum);
                }
            });
        }
        long kept = live.getOrDefault(Target.KEPT, 0L) + live.getOrDefault(Target.STACK_HELD, 0L);
        long lost = live.getOrDefault(Target.LOST, 0L);
        return (kept >= MANY_COPIES && kept > LARGE_MAJORITY * lost)
                || (cleans() && LARGE_MAJORITY * live.getOrDefault(Target.FREE, 0L) > lost);
    }

    private Range heapBounds() {
        return targets.collector().territory().sections().bounds();
    }

    /** A request is rounded up, so a chunk's last word is a leftover if it fits neither the type nor the words before. */
    @Override
    public boolean endsInSlack(Holder holder) {
        List<Word> words = holder.words();
        Word last = words.getLast();
        if (last.address() + memory.wordSize() != holder.range().end()
                || malloc.allocator() == MallocHeap.Allocator.MUSL) {
            return false;
        }
        Optional<TypedWord> typed = last.typedBy(types);
        if (typed.isPresent()
                ? typed.get().proven()
                : types.wordAt(last.address() - memory.wordSize()).isPresent()) {
            return typed.isEmpty();
        }
        List<Word> others = words.subList(0, words.size() - 1);
        long stride = Pattern.stride(others);
        return (stride > 0 && last.address() - others.getLast().address() != stride)
                || (!others.isEmpty() && isFree(last) && others.stream().noneMatch(this::isFree));
    }

    private boolean isFree(Word word) {
        return targets.of(word.value()) == Target.FREE;
    }
}
