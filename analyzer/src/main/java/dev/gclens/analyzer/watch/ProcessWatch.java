package dev.gclens.analyzer.watch;

import dev.gclens.image.Range;
import dev.gclens.image.trace.Observer;
import dev.gclens.image.trace.Tracee;
import dev.gclens.image.trace.linux.SystemCall;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Turns what one process does into the moments at which it is worth checking. */
final class ProcessWatch implements Observer {
    private static final long TIMER_NANOS = 500_000_000;

    /** A thread that registers itself allocates its own record first, and is not yet scanned while it does. */
    private static final int WRITES_TO_REGISTER = 2;

    private final Tracee process;
    private final Shared shared;
    private final History history;
    private final Sampler sampler;
    private final Probes probes;
    private final HeapFill heapFill = new HeapFill();
    private long collections;
    private long lastCollectionAt;
    private List<Long> checkedCounts = List.of();

    /** What all the processes of one run have in common. */
    record Shared(Watch settings, Budget budget, SampleQueue queue, List<History> histories) {}

    ProcessWatch(Tracee process, Shared shared) {
        this(process, shared, new History(process.name()), new Probes());
    }

    private ProcessWatch(Tracee process, Shared shared, History history, Probes probes) {
        this.process = process;
        this.shared = shared;
        this.history = history;
        this.probes = probes;
        this.sampler = new Sampler(process, history, shared.budget(), shared.queue());
        shared.histories().add(history);
        process.followCalls(true);
        if (!shared.settings().useWatchpoints()) {
            process.forgoWatchpoints();
        }
    }

    @Override
    public void found() {
        sampler.insist(Moment.MAPPING);
        if (history.counters().isStarted()) {
            history.noticedLate();
        }
        collections = read(history.counters().collections());
        arm();
    }

    @Override
    public Observer forked(Tracee child) {
        ProcessWatch watch = new ProcessWatch(child, shared, history.fork(), probes.forChild());
        watch.collections = collections;
        watch.checkedCounts = counts();
        watch.heapFill.pause();
        watch.restartHeapFill();
        watch.arm();
        return watch;
    }

    @Override
    public void calling(SystemCall call) {
        // A call stops the thread twice.
        sampler.payForStop();
        process.followCalls(sampler.payForStop());
        if (!history.counters().isStarted()) {
            probes.calling(process, call, sampler, history);
        } else if (call.kind() == SystemCall.Kind.EXEC) {
            ending(false);
        } else if (call.asksForMemory()) {
            mapping(call);
        } else if (!call.range().isEmpty()) {
            unmapping(call.range());
        }
        arm();
    }

    private void mapping(SystemCall call) {
        if (!canWatch(history.counters().allocated())) {
            sampler.offer(Moment.MAPPING);
        } else if (!probes.isCollectors(process, call)) {
            restartHeapFill();
        }
    }

    private void unmapping(Range range) {
        if (sampler.canAfford(Moment.UNMAP) && DepartingMemory.holdsPointers(process, range)) {
            sampler.offer(Moment.UNMAP);
        }
        // A container that grows gives up its old buffer.
        restartHeapFill();
    }

    @Override
    public void wrote(int writesByThread) {
        long count = read(history.counters().collections());
        if (count != collections) {
            collections = count;
            collected();
        } else if (heapFill.isWatching() && writesByThread > WRITES_TO_REGISTER) {
            allocated();
        }
        arm();
    }

    private void collected() {
        history.reachedCollection(collections);
        lastCollectionAt = System.nanoTime();
        if (shared.settings().everyCollection() || !history.counters().isStarted()) {
            sampler.insist(Moment.COLLECTION);
        } else {
            sampler.collected();
        }
    }

    private void allocated() {
        HeapFill.Due due = heapFill.wrote(read(history.counters().allocated()));
        boolean isChecked = due == HeapFill.Due.CHECK && sampler.offer(Moment.ALLOCATION);
        if (!isChecked && due != HeapFill.Due.NOTHING) {
            sampler.offerSpareCopy();
        }
        if (!sampler.payForStop()) {
            heapFill.pause();
        }
    }

    @Override
    public void threadStarted() {
        restartHeapFill();
        arm();
    }

    @Override
    public void threadEnding() {
        sampler.offer(Moment.THREAD_EXIT);
    }

    @Override
    public void tick() {
        if (shared.budget().allowsStop()) {
            process.followCalls(true);
        }
        // A collection is the better moment, so the timer leaves the budget to them while they keep coming.
        boolean isDue = sampler.nanosSinceCheck() > TIMER_NANOS && System.nanoTime() - lastCollectionAt > TIMER_NANOS;
        if (isDue && process.hasRun() && sampler.offer(Moment.TIMER)) {
            restartHeapFill();
            arm();
        }
    }

    @Override
    public void ending(boolean crashed) {
        // A forked child that has allocated nothing has its parent's heap, which is checked there.
        if (crashed || history.counters().allocated().isEmpty() || !counts().equals(checkedCounts)) {
            // An exec may fail, as it does for each folder on the path that lacks the program.
            checkedCounts = counts();
            sampler.insist(crashed ? Moment.CRASH : Moment.EXIT);
        }
    }

    @Override
    public void close() {
        sampler.close();

        if (!canWatch(history.counters().collections())) {
            history.addGap("Collections were not checked as they happened, because "
                    + (history.counters().collections().isPresent()
                            ? "no debug registers could be used. Pointers in memory that is being unmapped then count,"
                                    + " even if that memory was a root until just before."
                            : "the collector's count of them was not found: keep the program's symbols."));
        }
    }

    private void restartHeapFill() {
        heapFill.restart(read(history.counters().allocated()));
    }

    private void arm() {
        Counters counters = history.counters();
        List<Long> addresses = new ArrayList<>();
        if (canWatch(counters.collections())) {
            addresses.add(counters.collections().getAsLong());
        }
        if (canWatch(counters.allocated()) && heapFill.isWatching()) {
            addresses.add(counters.allocated().getAsLong());
        }
        process.watch(addresses);
    }

    private boolean canWatch(OptionalLong counter) {
        return counter.isPresent() && process.canWatch();
    }

    private List<Long> counts() {
        return List.of(
                read(history.counters().collections()), read(history.counters().allocated()));
    }

    private long read(OptionalLong counter) {
        return counter.isPresent() ? process.word(counter.getAsLong()) : 0;
    }
}
