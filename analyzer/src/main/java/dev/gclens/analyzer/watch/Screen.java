package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.evidence.PointerFreeCells;
import dev.gclens.analyzer.evidence.Texts;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.image.trace.LiveMemory;
import dev.gclens.image.trace.Tracee;
import dev.gclens.model.LiveHeap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * One look at a process that has stopped as marking ended. The collector's own marks are then the truth, so a word can
 * be at fault only if it points at an unmarked cell. Finding such suspects takes no copy, no marking and no types.
 */
final class Screen {
    private static final long ADDRESS_BITS = (1L << 48) - 1;

    private final LiveMemory memory;
    private final ScreenLayout layout;
    private final LiveHeap heap;
    private final long bits;
    private final Range values;
    private final List<Range> largeCells = new ArrayList<>();
    private final WordList suspects = new WordList();
    private final KeptWords kept = new KeptWords();
    private final Set<Long> finalized = new HashSet<>();

    /**
     * What a look has found.
     *
     * @param heap valid while the process stays stopped
     * @param finalized the unmarked targets that are kept for their finalizers. A word that outlasts one is a suspect next time.
     * @param liveBytes about how much is marked
     */
    record Result(LiveHeap heap, WordList suspects, Set<Long> finalized, KeptWords kept, long liveBytes) {}

    private Screen(LiveMemory memory, ScreenLayout layout) {
        this.memory = memory;
        this.layout = layout;
        this.heap = layout.tables().read(memory);
        // A tag in the high bits hides an address from the collector, and not from the program.
        this.bits = ADDRESS_BITS & layout.mask().bits();
        Range bounds = heap.sections().bounds();
        this.values = new Range(
                bounds.start() >>> layout.mask().shift(),
                bounds.end() >>> layout.mask().shift());
    }

    static Result look(Tracee process, LiveMemory memory, OutsideMemory outside, ScreenLayout layout)
            throws IOException {
        List<ThreadState> threads = process.stop(layout.markers());
        memory.turnTo(process.memory(), process.wordSize());
        Screen screen = new Screen(memory, layout);
        if (screen.heap.sections().ranges().isEmpty()) {
            throw new IOException("its collector's tables cannot be read");
        }
        LiveHeap.Totals survey = screen.heap.survey(screen::readBlock);
        for (Range cell : screen.largeCells) {
            memory.forEachWordIn(cell, screen.bits, screen.values, screen::readWord);
        }
        RangeSet collectors =
                new RangeSet(Stream.concat(screen.heap.sections().ranges().stream(), survey.records().stream())
                        .toList());
        for (Range range : outside.of(process, threads, collectors, layout)) {
            // Frames are full of old addresses that are overwritten in part, and so look tagged.
            boolean isStack = layout.stacks().contains(range.start());
            memory.forEachWordIn(
                    range, isStack ? layout.mask().bits() : screen.bits, screen.values, screen::readOutsideWord);
        }
        threads.forEach(screen::readRegisters);
        return new Result(screen.heap, screen.suspects, screen.finalized, screen.kept, survey.liveBytes());
    }

    private void readBlock(LiveHeap.Block block) {
        if (block.cells() == 1) {
            largeCells.add(Range.ofLength(block.start(), heap.isMarked(block, 0) ? block.cellSize() : 0));
            return;
        }
        for (int index = 0; index < block.cells(); index++) {
            if (heap.isMarked(block, index)) {
                readCell(block, block.cell(index));
            }
        }
    }

    private void readCell(LiveHeap.Block block, long cell) {
        long end = cell + block.cellSize();
        for (long slot = memory.nextWordIn(cell, end, bits, values);
                slot < end;
                slot = memory.nextWordIn(slot + memory.wordSize(), end, bits, values)) {
            long value = memory.wordOr(slot, 0);
            if (missesMarks(value) && !(slot == cell && block.isPointerFree() && isLink(block, cell, value))) {
                add(slot, value);
            }
        }
    }

    /** No program makes a list of nothing but links. */
    private boolean isLink(LiveHeap.Block block, long cell, long value) {
        return isCellLike(block, value)
                ? !hasData(cell, block.cellSize()) || !hasData(value, block.cellSize())
                : PointerFreeCells.isPartlyOverwritten(cell, value, memory.wordSize())
                        || (Texts.beginsWithShortString(value, memory.wordSize())
                                && heap.cellAt(value).start() != value
                                && isCellLike(block, heap.cellAt(value).start()));
    }

    private boolean isCellLike(LiveHeap.Block other, long address) {
        LiveHeap.Block block = heap.blockAt(address);
        return block != null
                && block.isPointerFree()
                && block.cellSize() == other.cellSize()
                && address == block.cell(block.indexOf(address));
    }

    private boolean hasData(long cell, long size) {
        return memory.nextWordIn(cell + memory.wordSize(), cell + size, -1, new Range(1, 0)) < cell + size;
    }

    private void readWord(long slot, long value) {
        if (missesMarks(value)) {
            add(slot, value);
        }
    }

    private void readOutsideWord(long slot, long value) {
        if (missesMarks(value)) {
            add(slot, value);
        } else {
            kept.add(slot, value);
        }
    }

    /** A thread that the collector holds has its registers in a signal's frame. */
    private void readRegisters(ThreadState thread) {
        if (!thread.awaitsSignal()) {
            for (Register register : thread.registers()) {
                if (register.role() == Register.Role.PRESERVED
                        && values.contains(register.value() & bits)
                        && missesMarks(register.value())) {
                    suspects.add(thread.id(), register.value());
                }
            }
        }
    }

    private boolean missesMarks(long value) {
        long address = layout.mask().apply(value & bits);
        Range cell = heap.unmarkedCellAt(address);
        // Under a tag, or a string that may lie over an old address, only an object's own address counts.
        return !cell.isEmpty()
                && (address - cell.start() < memory.wordSize()
                        || (address == layout.mask().apply(value)
                                && (address % memory.wordSize() == 0
                                        || !Texts.beginsWithShortString(value, memory.wordSize()))));
    }

    private void add(long slot, long value) {
        if (heap.isWeakLink(slot) || heap.isRecord(slot)) {
            return;
        }
        if (heap.hasFinalizer(heap.cellAt(layout.mask().apply(value & bits)).start())) {
            finalized.add(value);
        } else {
            suspects.add(slot, value);
        }
    }
}
