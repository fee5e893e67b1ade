package dev.gclens.analyzer.subject;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.model.LibgcCode;
import dev.gclens.model.heap.Heap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The threads that were stopped inside the collector, where they hold cells that are not the program's yet. */
public final class CollectorCalls {
    /** The allocator's frames, and those of the C library below them, take less than this. */
    private static final int MAX_DEPTH = 4 << 10;

    private final Subject subject;
    private final LibgcCode libgc;
    private final ReturnAddresses returns;
    private final Map<Integer, Long> framesEnds = new HashMap<>();
    private final Set<Long> blocksInHand = new HashSet<>();

    CollectorCalls(Subject subject) {
        this.subject = subject;
        this.libgc = new LibgcCode(
                subject.image().modules().stream().filter(this::isLibgc).findFirst(), subject.symbols());
        this.returns = new ReturnAddresses(subject.image());
        for (ThreadState thread : subject.image().threads()) {
            long end = findFramesEnd(thread);
            if (end != 0) {
                framesEnds.put(thread.id(), end);
                thread.registers()
                        .forEach(register -> blocksInHand.add(
                                register.value() / subject.heap().blockSize()));
                subject.memory()
                        .forEachWord(
                                new Range(thread.stackPointer(), end),
                                (slot, value) ->
                                        blocksInHand.add(value / subject.heap().blockSize()));
            }
        }
    }

    public ReturnAddresses returnAddresses() {
        return returns;
    }

    /** Where the collector's frames end on a thread's stack, or 0 if the thread is not in the collector. */
    public long framesEnd(ThreadState thread) {
        return framesEnds.getOrDefault(thread.id(), 0L);
    }

    /** Whether a cell's first word links a batch of free cells that the allocator is handing out, and no list has yet. */
    public boolean isFreeLink(int cell, long value) {
        Heap heap = subject.heap();
        int next = heap.cellStartingAt(value);
        return next >= 0
                && heap.size(next) == heap.size(cell)
                && heap.kind(next).equals(heap.kind(cell))
                && isInHand(cell);
    }

    /** Whether a thread in the collector points into the cell's block, and so may be setting it up. */
    public boolean isInHand(int cell) {
        return blocksInHand.contains(
                subject.heap().address(cell) / subject.heap().blockSize());
    }

    /** Whether some register points to a cell, and each that does is the collector's to overwrite, or a vector that a copy has left. */
    public boolean isOnlyInScratch(int cell) {
        Range range = subject.heap().range(cell);
        List<Boolean> areScratch = subject.image().threads().stream()
                .flatMap(thread -> thread.registers().stream()
                        .filter(register -> range.contains(register.value()))
                        .map(register -> register.role() == Register.Role.VECTOR
                                || (framesEnd(thread) != 0 && register.role() != Register.Role.PRESERVED)))
                .toList();
        return areScratch.contains(true) && !areScratch.contains(false);
    }

    private long findFramesEnd(ThreadState thread) {
        long limit = thread.stackPointer() + MAX_DEPTH;
        if (returns.isProgramCode(thread.programCounter()) && !isCollectors(thread.programCounter())) {
            // Without symbols, a static program's code cannot be told from the collector's.
            boolean unknown = subject.symbols().at(thread.programCounter()).isEmpty()
                    && library().isEmpty();
            return unknown && !thread.inSystemCall() ? thread.stackPointer() + subject.wordSize() : 0;
        }
        boolean inside = returns.isProgramCode(thread.programCounter());
        // A waiting thread's frames are full of addresses from its earlier calls, but the top one is its caller's.
        boolean isAtWork = !thread.inSystemCall()
                || isCollectors(subject.memory().wordOr(thread.stackPointer(), 0))
                || isSuspended(thread);
        for (long slot = thread.stackPointer(); slot < limit; slot += subject.wordSize()) {
            long value = subject.memory().wordOr(slot, 0);
            if (returns.isProgramCode(value) && returns.includes(value)) {
                if (!isCollectors(value)) {

                    return inside && isAtWork ? slot : 0;
                }
                inside = true;
            }
        }
        return inside && isAtWork ? limit : 0;
    }

    /** The collector may have stopped it in the middle of an allocation. Its registers are then in the signal's frame. */
    private boolean isSuspended(ThreadState thread) {
        return subject.collector().rootSet().unregistered().stream().noneMatch(thread::equals) && thread.awaitsSignal();
    }

    /** Whether an address is in the collector's code, as far as modules and symbols show. */
    public boolean isCollectors(long code) {
        return libgc.contains(code);
    }

    /** Like {@link #isCollectors}, and slower: in a stripped static program, it asks whose variables the function uses. */
    boolean isCollectorsFunction(long code) {
        return isCollectors(code)
                || (library().isEmpty()
                        && subject.symbols().at(code).isEmpty()
                        && subject.symbols().functionAt(code).stream()
                                .flatMap(function -> subject.symbols().mentionedThrough(function).stream())
                                .anyMatch(subject.collector().territory().variables()::contains));
    }

    /** The collector's shared library, if it is one. */
    public Optional<LoadedModule> library() {
        return libgc.library();
    }

    private boolean isLibgc(LoadedModule module) {
        RangeSet variables = subject.collector().territory().variables();
        return !module.isExecutable()
                && module.segments().stream().anyMatch(segment -> variables.overlaps(segment.range()));
    }
}
