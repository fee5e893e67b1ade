package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.TypeMap;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.image.malloc.MallocTuning;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** glibc's malloc writes links over the first words of a freed chunk, and leaves the rest, which it may cut up. */
final class GlibcChunks implements Allocator {
    private static final int PAGE = 4096;
    private static final int MANY_COPIES = 16;
    private static final int LARGE_MAJORITY = 4;

    private final Subject subject;
    private final Memory memory;
    private final MallocHeap malloc;
    private final TypeMap types;
    private final Targets targets;
    private @Nullable Boolean hasStrayPointers;
    private @Nullable Boolean cleans;

    GlibcChunks(Subject subject, Targets targets) {
        this.subject = subject;
        this.memory = subject.memory();
        this.malloc = subject.malloc();
        this.types = subject.types();
        this.targets = targets;
    }

    @Override
    public boolean cleans() {
        if (cleans == null) {
            cleans = MallocTuning.find(subject.image(), subject.symbols())
                    .filter(tuning -> tuning.cleans(memory))
                    .isPresent();
        }
        return cleans;
    }

    /**
     * Most programs never put a collected object's address into malloc's memory, and its freed part shows that. If that
     * part is cleaned, the live chunks show whether the program copies pointers there, or leftovers of its stack.
     */
    @Override
    public boolean hasStrayPointers() {
        if (hasStrayPointers == null) {
            Map<Target, Long> live = new EnumMap<>(Target.class);
            boolean[] inFreed = {false};
            Range heap = targets.collector().territory().sections().bounds();
            for (Range range : malloc.extent().ranges()) {
                memory.forEachWordIn(range, heap, (slot, value) -> {
                    if (inFreed[0] || malloc.chunkAt(slot) < 0) {
                        inFreed[0] = inFreed[0] || targets.of(value) != Target.NONE;
                    } else if (cleans()) {
                        live.merge(
                                targets.hasLowByteReplaced(value) && !targets.isExact(value)
                                        ? Target.FREE
                                        : targets.of(value),
                                1L,
                                Long::sum);
                    }
                });
            }
            long kept = live.getOrDefault(Target.KEPT, 0L);
            long lost = live.getOrDefault(Target.LOST, 0L);
            hasStrayPointers = inFreed[0]
                    || (kept >= MANY_COPIES && kept > LARGE_MAJORITY * lost)
                    || LARGE_MAJORITY * live.getOrDefault(Target.FREE, 0L) > lost;
        }
        return hasStrayPointers;
    }

    /** A request is rounded up, so a chunk's last word is a leftover if it fits neither the type nor the words before. */
    @Override
    public boolean endsInSlack(Holder holder) {
        List<Word> words = holder.words();
        Word last = words.getLast();
        if (last.address() + memory.wordSize() != holder.range().end()) {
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

    @Override
    public boolean coversFreedArray(Holder holder) {
        return isCutFromALongerRun(holder.range(), holder.words())
                || endsAtOldTop(holder.range(), holder.words())
                || continuesIntoFreedMemory(holder.range(), holder.words().getLast());
    }

    @Override
    public boolean overwritesFirstWord(Range allocation) {
        return true;
    }

    /** Objects made in a row lie at equal steps, and the steps go on beyond the chunk as if its header were an element. */
    private boolean isCutFromALongerRun(Range chunk, List<Word> words) {
        int word = memory.wordSize();
        int last = words.size() - 1;
        return last >= 1
                && words.get(1).address() - words.getFirst().address() == word
                && (continuesAt(chunk.start() - 2L * word, words.getFirst(), words.get(1))
                        || continuesAt(chunk.end() + 3L * word, words.get(last), words.get(last - 1)));
    }

    private boolean continuesAt(long slot, Word near, Word far) {
        long step = (near.value() - far.value()) / (near.address() - far.address());
        return step != 0 && memory.wordOr(slot, 0) == near.value() + (slot - near.address()) * step;
    }

    /**
     * Whether the first run of words was a shorter chunk. One that borders on the arena's top is freed without a write,
     * and leaves the top's header behind: an odd size that reaches to the end of a page.
     */
    private boolean endsAtOldTop(Range chunk, List<Word> words) {
        int word = memory.wordSize();
        int run = 1;
        while (run < words.size()
                && words.get(run).address() - words.get(run - 1).address() == word) {
            run++;
        }
        long top = Addresses.alignUp(words.get(run - 1).address() + 2L * word, 16) - 2L * word;
        long size = memory.wordOr(top + word, 0);
        return chunk.contains(top + word) && size > 1 && size < Integer.MAX_VALUE && (top + size - 1) % PAGE == 0;
    }

    /** A chunk cut from a larger freed one is followed by more of the same leftovers. */
    private boolean continuesIntoFreedMemory(Range chunk, Word last) {
        long beyond = chunk.end() + memory.wordSize();
        long size = targets.size(memory.wordOr(beyond, 0));
        return last.address() + memory.wordSize() == chunk.end()
                && malloc.chunkAt(beyond) < 0
                && malloc.extent().contains(beyond)
                && size > 0
                && size == targets.size(last.value());
    }

    private boolean isFree(Word word) {
        return targets.of(word.value()) == Target.FREE;
    }
}
