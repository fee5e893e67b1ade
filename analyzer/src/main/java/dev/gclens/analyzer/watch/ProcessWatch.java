package dev.gclens.analyzer.watch;

import dev.gclens.image.CallStack;
import dev.gclens.image.Range;
import dev.gclens.image.Signals;
import dev.gclens.image.trace.LiveMemory;
import dev.gclens.image.trace.Observer;
import dev.gclens.image.trace.Tracee;
import dev.gclens.image.trace.WatchedOwner;
import dev.gclens.image.trace.WatchedWord;
import dev.gclens.image.trace.linux.SystemCall;
import dev.gclens.model.bdwgc.CollectionCallback;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** Turns what one process does into the moments at which it is worth checking. */
final class ProcessWatch implements Observer {
    private static final long TIMER_NANOS = 500_000_000;

    /** A thread that registers itself allocates its own record first, and is not yet scanned while it does. */
    private static final int WRITES_TO_REGISTER = 2;

    private final Tracee process;
    private final Shared shared;
    private final History history;
    private final Sampler sampler;
    private final UseWatch uses;
    private final CollectionWatch collectionWatch;
    private final Probes probes;
    private final SiteRecorder sites;
    private final HeapFill heapFill = new HeapFill();
    private long collections;
    private long lastCollectionAt;

    private List<Long> checkedCounts = List.of();

    /** What all the processes of one run have in common. */
    record Shared(Watch settings, Budget budget, SampleQueue queue, LiveMemory memory, List<History> histories) {}

    ProcessWatch(Tracee process, Shared shared) {
        this(
                process,
                shared,
                new History(process.name()),
                new Probes(),
                knowledge -> new SiteRecorder(process, knowledge, shared.memory()));
    }

    private ProcessWatch(
            Tracee process, Shared shared, History history, Probes probes, Function<Knowledge, SiteRecorder> recorder) {
        this.process = process;
        this.shared = shared;
        this.history = history;
        this.probes = probes;
        this.sites = recorder.apply(history.knowledge());
        this.sampler = new Sampler(process, history, shared.budget(), shared.queue(), sites);
        this.uses =
                new UseWatch(process, history, shared.queue(), shared.settings().listener());
        this.collectionWatch = new CollectionWatch(process, shared, history, sampler, uses);
        shared.histories().add(history);
        process.followCalls(true);
        if (shared.settings().cleansMemory()) {
            process.supply(Cleaning.JEMALLOC_SETTINGS);
        }
        if (!shared.settings().useWatchpoints()) {
            process.forgoWatchpoints();
        }
    }

    @Override
    public void found() {
        sampler.insist(Moment.MAPPING);
        if (counters().isStarted()) {
            history.noticedLate();
            history.coverage().missesCollections("the collector was found late");
        }
        process.forgoWatchpointsIfTrapsAreHandled();
        collections = read(counters().collections());
        arm();
    }

    @Override
    public Observer forked(Tracee child) {
        ProcessWatch watch = new ProcessWatch(
                child, shared, history.fork(), probes.forChild(), knowledge -> sites.forChild(child, knowledge));
        watch.collections = collections;
        watch.checkedCounts = counts();
        watch.collectionWatch.inherit(collectionWatch);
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
        if (call.kind() == SystemCall.Kind.SET_SIGNAL_ACTION
                && call.firstArgument() == Signals.TRAP
                && call.secondArgument() != 0) {
            process.forgoWatchpoints();
        }

        if (!counters().isStarted()) {
            probes.calling(
                    process,
                    call,
                    counters().heapEnd(),
                    () -> sampler.offer(Moment.MAPPING),
                    () -> counters().isStarted());
            sites.countIs(read(counters().allocated()));
        } else if (call.kind() == SystemCall.Kind.EXEC) {
            ending(false);
        } else if (call.asksForMemory()) {
            mapping(call);
        } else if (!call.range().isEmpty()) {
            unmapping(call.range());
        }
        if (!call.range().isEmpty()) {
            sites.unmapping(call.range());
        }
        arm();
    }

    @Override
    public void mapped(Range range) {
        sites.mapped(range);
    }

    @Override
    public void filling(Range range, byte value) {
        sites.filling(range, value);
    }

    private void mapping(SystemCall call) {
        if (call.kind() == SystemCall.Kind.BREAK) {
            sites.mallocGrows();
        }
        if (!canWatch(counters().allocated())) {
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
        boolean isAllocation = !checkIfCollected() && heapFill.isWatching();
        if (isAllocation && writesByThread > WRITES_TO_REGISTER) {
            allocated();
        }
        if (isAllocation) {
            sites.allocated(read(counters().allocated()));
        }
        if (isAllocation && !heapFill.isWatching()) {
            sites.pause();
        }
        arm();
    }

    @Override
    public void calledBack() {
        checkIfCollected();
        arm();
    }

    @Override
    public void used(WatchedWord word, WatchedWord.Use use, CallStack.Copied stack) {
        uses.used(word, use, stack);
        arm();
    }

    @Override
    public void visited(WatchedOwner owner) {
        uses.visited(owner);
        arm();
    }

    private boolean checkIfCollected() {
        long count = read(counters().collections());
        if (count <= collections) {
            return false;
        }
        collections = count;
        collectionWatch.collected(count);
        sites.collected();
        lastCollectionAt = System.nanoTime();
        return true;
    }

    private void allocated() {
        HeapFill.Due due = heapFill.wrote(read(counters().allocated()));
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
        }
        process.forgoWatchpointsIfTrapsAreHandled();
        arm();
    }

    @Override
    public void ending(boolean crashed) {

        if (!crashed) {
            uses.conclude();
        }
        // A forked child that has allocated nothing has its parent's heap, which is checked there.
        if (crashed || counters().allocated().isEmpty() || !counts().equals(checkedCounts)) {
            // An exec may fail, as it does for each folder on the path that lacks the program.
            checkedCounts = counts();
            sampler.insist(crashed ? Moment.CRASH : Moment.EXIT);
        }
    }

    @Override
    public void close() {
        sampler.close();

        uses.close();
    }

    private void restartHeapFill() {
        long count = read(counters().allocated());
        heapFill.restart(count);
        sites.countIs(count);
    }

    private void arm() {
        if (history.knowledge().takeWishForSites()) {
            sites.resume();
            restartHeapFill();
        }
        Counters counters = counters();
        List<Long> addresses = new ArrayList<>();
        if (canWatch(counters.collections())) {
            addresses.add(counters.collections().getAsLong());
        } else if (counters.collections().isPresent()) {
            interceptCallback(counters.callback());
        } else if (counters.isStarted()) {
            history.coverage()
                    .missesCollections("the collector's count of them was not found: keep the program's symbols");
        }
        if (canWatch(counters.allocated()) && heapFill.isWatching()) {
            addresses.add(counters.allocated().getAsLong());
        }
        process.watch(addresses, uses.watched());
    }

    private void interceptCallback(Optional<CollectionCallback> callback) {
        boolean isIntercepted = callback.filter(found -> process.detours()
                        .interceptCallback(found.variable(), CollectionCallback.MARKING_ENDED, found.idleFunction()))
                .isPresent();
        history.coverage()
                .missesCollections(
                        isIntercepted
                                ? "no debug registers could be used, and the program replaced the collector's event callback"
                                : "no debug registers could be used, nor the collector's event callback: keep the program's symbols");
    }

    private Counters counters() {
        return history.knowledge().counters();
    }

    private boolean canWatch(OptionalLong counter) {
        return counter.isPresent() && process.canWatch();
    }

    private List<Long> counts() {
        return List.of(read(counters().collections()), read(counters().allocated()));
    }

    private long read(OptionalLong counter) {
        return counter.isPresent() ? process.word(counter.getAsLong()) : 0;
    }
}
