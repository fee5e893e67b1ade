package dev.gclens.analyzer.watch;

import dev.gclens.image.Allocation;
import dev.gclens.image.CallStack;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.Register;
import dev.gclens.image.elf.Fields;
import dev.gclens.image.trace.LiveMemory;
import dev.gclens.image.trace.Tracee;
import dev.gclens.model.Handout;
import dev.gclens.model.LiveHeap;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Notes where one process allocates: at the stops that are made anyway, and for its first calls of malloc. It only copies
 * the top of the stack, since most of what it notes is never asked for.
 */
final class SiteRecorder {
    private static final int STACK_BYTES = 4 << 10;
    private static final int STACK_BYTES_OF_MAPPING = 16 << 10;
    private static final int MALLOC_STOPS = 2000;
    private static final int LARGE_CELL_STOPS = 200;
    private static final int LATER_MALLOC_STOPS = 24;
    private static final int LATER_BURSTS = 64;

    /** More than the block that the collector clears for small cells. */
    private static final int LARGE_CELL = 8 << 10;

    private final Tracee process;
    private final Knowledge knowledge;
    private final LiveMemory memory;
    private final AllocationLog log;

    /** Their cells are looked up all at once, which costs far less. */
    private final List<Write> writes = new ArrayList<>();

    /** What the registers held at the earlier ones, since the last collection. */
    private final Set<Long> handedOut = new HashSet<>();

    private final Fillings chunks = new Fillings(0);
    private final Fillings largeCells = new Fillings(LARGE_CELL);
    private @Nullable Allocation lastChunk;
    private int burstsLeft = LATER_BURSTS;
    private boolean freesByHand;
    private OptionalLong lastCount = OptionalLong.empty();

    /** A rise of the collector's count of allocated bytes, and the cells of that size that were to be handed out next. */
    private record Write(CallStack.Copied stack, long bytes, List<Long> nextFree) {}

    /** The stops in an allocator's {@code memset}, of which there is an allowance. */
    private final class Fillings {
        private final int leastBytes;
        private List<Long> pointers = List.of();
        private int left;

        Fillings(int leastBytes) {
            this.leastBytes = leastBytes;
        }

        void allow(int stops) {
            left = stops;
            OptionalInt least = stops > 0 ? OptionalInt.of(leastBytes) : OptionalInt.empty();
            pointers.forEach(pointer -> process.detours().reportFillings(pointer, least));
        }

        /** Says whether that was the last. */
        boolean spend() {
            boolean wasLast = left == 1;
            left = Math.max(0, left - 1);
            if (wasLast) {
                allow(0);
            }
            return wasLast;
        }
    }

    SiteRecorder(Tracee process, Knowledge knowledge, LiveMemory memory) {
        this(process, knowledge, memory, new AllocationLog());
    }

    private SiteRecorder(Tracee process, Knowledge knowledge, LiveMemory memory, AllocationLog log) {
        this.process = process;
        this.knowledge = knowledge;
        this.memory = memory;
        this.log = log;
    }

    /** The child has the parent's stubs, and takes half of what is left of its allowance. */
    SiteRecorder forChild(Tracee child, Knowledge childs) {
        SiteRecorder recorder = new SiteRecorder(child, childs, memory, log.copy());
        recorder.writes.addAll(writes);
        recorder.freesByHand = freesByHand;
        recorder.burstsLeft = burstsLeft / 2;
        recorder.chunks.pointers = chunks.pointers;
        recorder.largeCells.pointers = largeCells.pointers;
        for (Map.Entry<Fillings, Fillings> pair :
                List.of(Map.entry(chunks, recorder.chunks), Map.entry(largeCells, recorder.largeCells))) {
            pair.getKey().left = Math.ceilDiv(pair.getKey().left, 2);
            pair.getValue().left = pair.getKey().left;
        }
        return recorder;
    }

    /** The allocators now fill what they hand out, through these pointers to {@code memset}. */
    void begin(List<Long> mallocs, List<Long> collectors) {
        chunks.pointers = mallocs;
        largeCells.pointers = collectors;
        resume();
    }

    void resume() {
        chunks.allow(MALLOC_STOPS);
        largeCells.allow(LARGE_CELL_STOPS);
    }

    /** malloc's heap grows by the chunks that are kept, so those are the ones that a few more stops then catch. */
    void mallocGrows() {
        if (chunks.left == 0 && burstsLeft > 0) {
            burstsLeft--;
            chunks.allow(LATER_MALLOC_STOPS);
        }
    }

    void mapped(Range range) {
        add(Allocation.Source.KERNEL, range, STACK_BYTES_OF_MAPPING);
    }

    void unmapping(Range range) {
        log.remove(Allocation.Source.KERNEL, range);
    }

    /** malloc fills what it hands out with zeros, and what it takes back with ones, though a small chunk without a call. */
    void filling(Range range, byte value) {
        if (range.length() >= LARGE_CELL
                && heap().filter(heap -> heap.sections().contains(range.start()))
                        .isPresent()) {
            Range cell = heap().orElseThrow().cellAt(range.start());
            if (cell.start() == range.start() && 2 * range.length() > cell.length()) {
                add(Allocation.Source.COLLECTOR, cell, STACK_BYTES);
            }
            largeCells.spend();
            return;
        }
        if (value != 0) {
            log.remove(Allocation.Source.MALLOC, range);
        } else {
            process.copyStack(STACK_BYTES)
                    .filter(stack -> !isSameCall(range, stack))
                    .ifPresent(stack -> {
                        lastChunk = new Allocation(Allocation.Source.MALLOC, range, stack);
                        log.add(lastChunk);
                    });
        }
        if (chunks.spend()) {
            log.doubt(Allocation.Source.MALLOC, memory());
        }
    }

    /** The collector's count of allocated bytes has been written. */
    void allocated(long count) {
        long bytes = count - lastCount.orElse(count);
        lastCount = OptionalLong.of(count);
        if (bytes > 0) {
            List<Long> nextFree = knowledge.layout().stream()
                    .flatMap(layout -> layout.tables().freeLists(bytes).stream())
                    .map(process::word)
                    .toList();
            process.copyStack(STACK_BYTES).ifPresent(stack -> writes.add(new Write(stack, bytes, nextFree)));
        }
    }

    /** Its next write will be seen. */
    void countIs(long count) {
        lastCount = OptionalLong.of(count);
    }

    /** The count is no longer watched. */
    void pause() {
        heap().ifPresent(this::catchUp);
        log.doubt(Allocation.Source.COLLECTOR, memory);
    }

    /** The log as of now. */
    Function<Memory, List<Allocation>> snapshot() {
        heap().ifPresent(this::catchUp);
        return log.snapshot(freesByHand);
    }

    /** Marking has ended. */
    void collected() {
        heap().ifPresent(heap -> {
            catchUp(heap);
            handedOut.clear();
            log.removeIf(
                    Allocation.Source.COLLECTOR,
                    cell -> heap.cellAt(cell).isEmpty()
                            || !heap.unmarkedCellAt(cell).isEmpty());
        });
    }

    /** calloc clears its chunk once more, as its last act, and then has no frame. Its return address is where it was. */
    private boolean isSameCall(Range range, CallStack.Copied stack) {
        if (lastChunk == null
                || lastChunk.range().start() != range.start()
                || !(lastChunk.calls() instanceof CallStack.Copied earlier)) {
            return false;
        }
        long offset = stack.thread().stackPointer() - earlier.thread().stackPointer();
        return offset > 0
                && Fields.part(earlier.bytes(), offset, Long.BYTES).mismatch(Fields.part(stack.bytes(), 0, Long.BYTES))
                        < 0;
    }

    private void catchUp(LiveHeap heap) {
        freesByHand |= memory.wordOr(knowledge.layout().orElseThrow().tables().freedCounter(), 0) != 0;
        for (Write write : writes) {
            // A cell that the program has had before is most likely still in a register from then.
            cellOf(write, heap, cell -> handedOut.contains(cell) || log.has(Allocation.Source.COLLECTOR, cell))
                    .or(() -> cellOf(write, heap, _ -> !freesByHand))
                    .ifPresent(cell -> log.add(new Allocation(Allocation.Source.COLLECTOR, cell, write.stack)));
            write.stack.thread().registers().stream()
                    .map(Register::value)
                    .filter(value -> !write.nextFree.contains(value))
                    .forEach(handedOut::add);
        }
        writes.clear();
    }

    private static Optional<Range> cellOf(Write write, LiveHeap heap, LongPredicate isOld) {
        return Handout.identify(heap, write.stack.thread(), write.bytes, isOld.or(write.nextFree::contains))
                .filter(Handout::isCertain)
                .map(handout -> Range.ofLength(
                        handout.cells().getFirst(), handout.block().cellSize()));
    }

    private void add(Allocation.Source source, Range range, int stackBytes) {
        process.copyStack(stackBytes).ifPresent(stack -> log.add(new Allocation(source, range, stack)));
    }

    private Optional<LiveHeap> heap() {
        return knowledge.layout().map(layout -> layout.tables().read(memory()));
    }

    private LiveMemory memory() {
        memory.turnTo(process.memory(), process.wordSize());
        return memory;
    }
}
