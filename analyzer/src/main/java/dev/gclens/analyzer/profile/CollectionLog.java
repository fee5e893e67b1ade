package dev.gclens.analyzer.profile;

import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.image.trace.LiveMemory;
import dev.gclens.image.trace.WatchedProcess;
import dev.gclens.image.trace.linux.Watchpoints;
import dev.gclens.model.LiveHeap;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Notes each collection of one process: which samples it keeps and, as far as the credit goes, how much it marks and how long
 * it takes. It begins by clearing each block's count of marks, and ends by setting back the count of allocated bytes.
 */
final class CollectionLog {
    private static final int MOST_POINTS = 4096;

    /** A collection is surveyed whatever it costs if the heap has grown, or its samples weigh so much more than before. */
    private static final double SURELY_FULLER = 1.03;

    private final WatchedProcess process;
    private final Layout layout;
    private final LiveMemory memory;
    private final Credit credit;
    private final long start = System.nanoTime();
    private final List<Entry> entries = new ArrayList<>();

    private long seen;
    private long lastNumber;
    private long lastAt;
    private long missed;
    private long freedBytes;
    private long mostSampledBytes;
    private long markCounter;
    private Phase phase = Phase.UNTIMED;
    private long begunAt;
    private boolean mayHaveBegun;
    private @Nullable Entry fullest;

    private enum Phase {
        UNTIMED,
        BEFORE,
        MARKING,
        FINISHING
    }

    /** A collection that was surveyed, and the bytes allocated before it. */
    record Entry(AllocationProfile.Point point, long allocated) {}

    CollectionLog(WatchedProcess process, Layout layout, LiveMemory memory, double share) {
        this.process = process;
        this.layout = layout;
        this.memory = memory;
        this.credit = new Credit(share, 50_000_000);
        this.lastNumber = process.word(layout.collections());
    }

    /** The word by which a collection is timed, if any. */
    List<Watchpoints.Watchpoint> watched() {
        return switch (phase) {
            case BEFORE -> List.of(new Watchpoints.Watchpoint(markCounter, false));
            case FINISHING -> List.of(new Watchpoints.Watchpoint(layout.allocated(), false));
            case UNTIMED, MARKING -> List.of();
        };
    }

    /** An allocation shows that none is under way. */
    void mayHaveBegunUnseen(boolean mayHave) {
        mayHaveBegun = mayHave;
    }

    /** Says whether the word was one by which a collection is timed. */
    boolean touched(long address) {
        long now = System.nanoTime();
        if (phase == Phase.BEFORE && address == markCounter) {
            phase = Phase.MARKING;
            begunAt = now;
        } else if (phase == Phase.FINISHING && address == layout.allocated()) {
            Entry last = entries.removeLast();
            AllocationProfile.Point point = last.point;
            Optional<Duration> pause =
                    Optional.of(Duration.ofNanos(now - begunAt)).filter(_ -> begunAt != 0);
            entries.add(new Entry(
                    new AllocationProfile.Point(
                            point.collection(), point.time(), point.heapBytes(), point.liveBytes(), pause),
                    last.allocated));
            phase = markCounter == 0 ? Phase.UNTIMED : Phase.BEFORE;
        } else {
            return false;
        }
        credit.chargeStop(now);
        return true;
    }

    /** Marking has ended. The listener hears of the bytes that are marked, if they were counted; its time is not the pause's. */
    void collected(CellSampler sampler, LongConsumer listener) {
        long now = System.nanoTime();
        long number = process.word(layout.collections());
        if (number <= lastNumber) {
            return;
        }
        missed += number - lastNumber - 1;
        lastNumber = number;
        lastAt = now;
        seen++;
        sampler.collected(number);
        memory.turnTo(process.memory(), process.wordSize());
        LiveHeap heap = layout.tables().read(memory);
        freedBytes += memory.wordOr(layout.tables().freedCounter(), 0);
        long sampled = sampler.samples()
                .collected(
                        number,
                        cell -> heap.cellAt(cell).start() == cell
                                && heap.unmarkedCellAt(cell).isEmpty());
        boolean wasTimed = phase == Phase.MARKING && !mayHaveBegun;
        mayHaveBegun = false;
        boolean surveys = wasTimed
                || credit.has(0)
                || sampled > SURELY_FULLER * mostSampledBytes
                || entries.isEmpty()
                || heap.sections().length() > entries.getLast().point.heapBytes();
        long live = surveys ? survey(heap) : 0;
        credit.chargeStop(now);
        phase = surveys && credit.has(0) ? Phase.FINISHING : Phase.UNTIMED;
        if (surveys) {
            mostSampledBytes = Math.max(mostSampledBytes, sampled);
            add(heap, live, sampler);
            listener.accept(live);
        }
        phase = wasTimed ? Phase.FINISHING : phase;
        markCounter = credit.has(0) ? markCounter : 0;
        begunAt = wasTimed ? begunAt + System.nanoTime() - now : 0;
    }

    /** The marks of the last collection are still there. The process must be stopped. */
    void surveyLast(CellSampler sampler) {
        if (seen > 0 && entries.getLast().point.collection() != lastNumber) {
            memory.turnTo(process.memory(), process.wordSize());
            LiveHeap heap = layout.tables().read(memory);
            add(heap, survey(heap), sampler);
        }
    }

    List<Entry> entries() {
        return entries;
    }

    Optional<Entry> fullest() {
        return Optional.ofNullable(fullest);
    }

    long seen() {
        return seen;
    }

    long missed() {
        return missed;
    }

    long lastNumber() {
        return lastNumber;
    }

    long freedBytes() {
        return freedBytes;
    }

    Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** Also picks the block by which to time the next collection. The marks of an uncollectable one are never cleared. */
    private long survey(LiveHeap heap) {
        LongAdder live = new LongAdder();
        markCounter = 0;
        heap.forEachMarked((block, marks) -> {
            live.add(marks * block.cellSize());
            markCounter = markCounter == 0 && block.kind() <= 1 ? heap.markCounter(block) : markCounter;
        });
        return live.sum();
    }

    private void add(LiveHeap heap, long liveBytes, CellSampler sampler) {
        Entry entry = new Entry(
                new AllocationProfile.Point(
                        lastNumber,
                        Duration.ofNanos(lastAt - start),
                        heap.sections().length(),
                        liveBytes,
                        Optional.empty()),
                sampler.allocatedUpToCollection());
        if (entries.size() == MOST_POINTS) {
            List<Entry> halved = IntStream.range(0, MOST_POINTS / 2)
                    .mapToObj(index -> entries.get(2 * index))
                    .toList();
            entries.clear();
            entries.addAll(halved);
        }
        entries.add(entry);
        fullest = fullest == null || entry.point.liveBytes() >= fullest.point.liveBytes() ? entry : fullest;
    }
}
