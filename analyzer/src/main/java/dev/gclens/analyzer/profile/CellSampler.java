package dev.gclens.analyzer.profile;

import dev.gclens.image.Range;
import dev.gclens.image.trace.LiveMemory;
import dev.gclens.image.trace.WatchedProcess;
import dev.gclens.image.trace.linux.Watchpoints;
import dev.gclens.model.Handout;
import dev.gclens.model.LiveHeap;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.LongPredicate;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Samples one process's allocations. The collector counts bytes whenever it hands out an object or a list of free cells, and
 * that count is watched in bursts, as far as the credit goes. Objects larger than a block have a count of their own, which
 * is watched all the time unless they are many.
 */
final class CellSampler {
    private static final long BURST_NANOS = 1_000_000;
    private static final int LEAST_WRITES = 20;

    /** So many bursts are free, so that a short program is seen too. They are spaced by bytes, or start-up would take all. */
    private static final int FREE_BURSTS = 120;

    private static final long LEAST_SPACING = 512 << 10;
    private static final int SPACINGS_IN_TOTAL = 30;

    /** A list that is used up more slowly than this is given up. */
    private static final long PATIENCE_NANOS = 8_000_000;

    private final WatchedProcess process;
    private final Layout layout;
    private final LiveMemory memory;
    private final RandomGenerator random;
    private final Credit credit;
    private final Credit largeCredit;
    private final Samples samples;

    private long collections;
    private long beforeCollection;
    private long count;
    private long largeCount;
    private boolean watchesLarge = true;
    private boolean isInBurst = true;
    private int writesLeft;
    private int freeBursts = FREE_BURSTS;
    private long nextFreeBurst;

    /** The first write after a wait is of unknown size. It is no fair sample either, since slow code is waited for longest. */
    private boolean knowsCount;

    private @Nullable Draw draw;

    private long drawnAtTime;

    /** Unless it is seen {@code fromStart}, the bytes that the process has allocated so far are left out. */
    CellSampler(WatchedProcess process, Layout layout, double share, boolean fromStart) {
        this.process = process;
        this.layout = layout;
        this.memory = LiveMemory.forGlances();
        this.random = new SplittableRandom();
        this.credit = new Credit(0.85 * share, 4 * BURST_NANOS);
        this.largeCredit = new Credit(0.15 * share, 20 * BURST_NANOS);
        this.collections = process.word(layout.collections());
        this.largeCount = process.word(layout.tables().largeCounter());
        this.samples = new Samples(random, fromStart ? 0 : process.word(layout.allocated()));
    }

    Samples samples() {
        return samples;
    }

    /** Three at most. */
    List<Watchpoints.Watchpoint> watched() {
        List<Watchpoints.Watchpoint> watched = new ArrayList<>();
        link().ifPresent(link -> watched.add(new Watchpoints.Watchpoint(link, true)));
        if (isInBurst) {
            watched.add(new Watchpoints.Watchpoint(layout.allocated(), false));
        }
        if (watchesLarge) {
            watched.add(new Watchpoints.Watchpoint(layout.tables().largeCounter(), false));
        }
        return watched;
    }

    /** Says whether there is something new to watch in every thread. */
    boolean tick() {
        if (draw != null && System.nanoTime() - drawnAtTime > PATIENCE_NANOS) {
            draw.giveUp();
        }
        long allocated = freeBursts > 0 && !isInBurst ? allocated() : 0;
        if (allocated > nextFreeBurst) {
            freeBursts--;
            nextFreeBurst = allocated + Math.max(LEAST_SPACING, allocated / SPACINGS_IN_TOTAL);
            credit.grant(3 * BURST_NANOS);
        }
        boolean startsBurst = !isInBurst && link().isEmpty() && credit.has(BURST_NANOS);
        boolean resumesLarge = !watchesLarge && link().isEmpty() && largeCredit.has(10 * BURST_NANOS);
        if (startsBurst) {
            isInBurst = true;
            writesLeft = LEAST_WRITES;
            knowsCount = false;
        }
        if (resumesLarge) {
            watchesLarge = true;
            largeCount = process.word(layout.tables().largeCounter());
        }
        return startsBurst || resumesLarge;
    }

    void touched(long address) {
        long start = System.nanoTime();
        if (address == layout.tables().largeCounter()) {
            countedLarge();
            largeCredit.chargeStop(start);
            watchesLarge = watchesLarge && largeCredit.has(0);
            return;
        }
        if (draw != null && link().equals(Optional.of(address))) {
            draw.touched(process, process.word(layout.allocated()));
        } else if (address == layout.allocated() && isInBurst) {
            counted();
        }
        credit.chargeStop(start);
        // A burst is long enough to show each class its share, even if one draw has used up the credit.
        isInBurst = isInBurst && (writesLeft > 0 || credit.has(0));
    }

    /** Marking has ended, and the count of bytes is about to be set back. */
    void collected(long number) {
        long last = process.word(layout.allocated());
        if (draw != null) {
            draw.collectedAt(last);
        }
        settleDraw();
        collections = number;
        beforeCollection += last;
        knowsCount = false;
    }

    /** Too high between {@link #collected} and the end of that collection. */
    long allocated() {
        return beforeCollection + process.word(layout.allocated());
    }

    long allocatedUpToCollection() {
        return beforeCollection;
    }

    List<Sample> finish() {
        settleDraw();
        return samples.finish(allocated());
    }

    private void counted() {
        long before = knowsCount ? count : Long.MAX_VALUE;
        count = process.word(layout.allocated());
        knowsCount = true;
        writesLeft--;
        Handout handout = count > before ? identify(count - before).orElse(null) : null;
        if (handout == null
                || (watchesLarge && handout.block().cellSize() > layout.tables().blockSize())) {
            return;
        }
        if (link().isEmpty()) {
            settleDraw();
            samples.weighIfDue(beforeCollection + before);
        }
        SizeClass sizeClass = samples.classOf(handout);
        samples.count(sizeClass, handout.bytes());
        if (handout.isSingle()) {
            sampleOf(handout).ifPresent(samples::addDrawn);
        } else if (draw == null && sizeClass.wantsDraw(random)) {
            draw = process.copyStack(Draw.STACK_BYTES)
                    .map(stack -> new Draw(handout, sizeClass, stack, collections, random))
                    .orElse(null);
            drawnAtTime = System.nanoTime();
        }
    }

    private void countedLarge() {
        long before = largeCount;
        largeCount = process.word(layout.tables().largeCounter());
        if (watchesLarge && largeCount > before) {
            identify(largeCount - before)
                    .filter(handout -> handout.block().cells() == 1)
                    .flatMap(this::sampleOf)
                    .ifPresent(samples::addCertain);
        }
    }

    private Optional<Sample> sampleOf(Handout single) {
        LiveHeap.Block block = single.block();
        return process.copyStack(Draw.STACK_BYTES)
                .map(stack -> new Sample(
                        single.cells().getFirst(), block.cellSize(), samples.classOf(single), collections, stack));
    }

    private Optional<Handout> identify(long bytes) {
        memory.turnTo(process.memory(), process.wordSize());
        LiveHeap heap = layout.tables().read(memory);
        List<Long> lists = layout.tables().freeLists(bytes);
        LongPredicate isOther = cell ->
                lists.stream().anyMatch(head -> memory.wordOr(head, 0) == cell) || hasContents(heap.cellAt(cell), heap);
        return process.copyStack(0).flatMap(top -> Handout.identify(heap, top.thread(), bytes, isOther));
    }

    /** The object that the program got just before is often still in a register. */
    private boolean hasContents(Range cell, LiveHeap heap) {
        LiveHeap.Block block = heap.blockAt(cell.start());
        return block != null
                && block.cells() > 1
                && !block.isPointerFree()
                && memory.nextWordIn(cell.start() + memory.wordSize(), cell.end(), -1, new Range(1, 0)) < cell.end();
    }

    private void settleDraw() {
        if (draw != null) {
            draw.samples().forEach(samples::addDrawn);
        }
        draw = null;
    }

    private Optional<Long> link() {
        return draw == null ? Optional.empty() : draw.link();
    }
}
