package dev.gclens.analyzer.profile;

import dev.gclens.image.CallStack;
import dev.gclens.image.trace.WatchedProcess;
import dev.gclens.image.trace.linux.Instruction;
import dev.gclens.model.Handout;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * Chooses some cells of a handout at random, and waits for the calls that get them. The call that makes the collector
 * refill a free list is no fair sample: of two sites that take turns, it is always the same one. But whatever takes a cell
 * from a list must read its link, even if it is inlined or has no name.
 */
final class Draw {
    static final int STACK_BYTES = 16 << 10;

    private final Handout handout;
    private final SizeClass sizeClass;
    private final CallStack.Copied refill;
    private final long collections;
    private final Deque<Long> awaited;
    private final List<Caught> caught = new ArrayList<>();
    private boolean isLinked;

    /** The {@code count} is the collector's, of the bytes allocated since the last collection. */
    private record Caught(Sample sample, long count) {}

    Draw(Handout handout, SizeClass sizeClass, CallStack.Copied refill, long collections, RandomGenerator random) {
        this.handout = handout;
        this.sizeClass = sizeClass;
        this.refill = refill;
        this.collections = collections;
        List<Long> cells = handout.cells();
        this.awaited = random.ints(0, cells.size())
                .distinct()
                .limit(Math.min(sizeClass.cellsToDraw(), cells.size()))
                .sorted()
                .mapToObj(cells::get)
                .collect(Collectors.toCollection(ArrayDeque::new));
    }

    /** The word to watch, until all have been caught. */
    Optional<Long> link() {
        return Optional.ofNullable(awaited.peek());
    }

    /** A thread has touched the {@link #link}: to build the list, or to take the cell. */
    void touched(WatchedProcess process, long count) {
        long cell = awaited.element();
        CallStack.Copied stack = process.copyStack(STACK_BYTES).orElse(null);
        if (stack == null) {
            return;
        }

        byte[] code = isLinked
                ? new byte[0]
                : process.memory().bytes(stack.thread().programCounter() - Instruction.LONGEST, Instruction.LONGEST);
        if (isLinked || (Instruction.endsInLoad(code) && !Instruction.endsInStore(code))) {
            caught.add(new Caught(sample(awaited.remove(), stack), count));
            isLinked = true;
        } else {
            long next = process.word(cell);
            isLinked = next >= handout.block().start() && next < cell;
        }
    }

    void giveUp() {
        awaited.clear();
    }

    /** The marker reads links too. Nothing is allocated while it works, so its stops all come at the last count. */
    void collectedAt(long count) {
        caught.removeIf(each -> each.count == count);
    }

    /** If no cell of a class was ever taken in time, the call that made the refill must do. */
    List<Sample> samples() {
        return caught.isEmpty() && handout.isCertain() && sizeClass.isUnsampled()
                ? List.of(sample(handout.cells().getFirst(), refill))
                : caught.stream().map(Caught::sample).toList();
    }

    private Sample sample(long cell, CallStack stack) {
        return new Sample(cell, handout.block().cellSize(), sizeClass, collections, stack);
    }
}
