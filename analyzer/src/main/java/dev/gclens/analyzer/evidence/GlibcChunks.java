package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.image.malloc.MallocTuning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** glibc's malloc writes links over the first words of a freed chunk, and leaves the rest, which it may cut up. */
final class GlibcChunks extends MallocChunks {
    private static final int PAGE = 4096;
    private final Subject subject;
    private final Memory memory;
    private final MallocHeap malloc;

    private final Targets targets;

    private @Nullable Boolean cleans;

    GlibcChunks(Subject subject, Targets targets) {
        super(subject, targets);
        this.subject = subject;
        this.memory = subject.memory();
        this.malloc = subject.malloc();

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

    @Override
    public boolean coversFreedArray(Holder holder) {
        return isCutFromALongerRun(holder.range(), holder.words())
                || endsAtOldTop(holder.range(), holder.words())
                || continuesIntoFreedMemory(holder.range(), holder.words().getLast());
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
}
