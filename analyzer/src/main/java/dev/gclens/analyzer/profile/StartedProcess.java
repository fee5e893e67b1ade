package dev.gclens.analyzer.profile;

import dev.gclens.analyzer.load.LoadedHeap;
import dev.gclens.analyzer.load.Settings;
import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.watch.Probes;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.trace.LiveMemory;
import dev.gclens.image.trace.Observer;
import dev.gclens.image.trace.Tracee;
import dev.gclens.image.trace.copy.ProcessCopy;
import dev.gclens.image.trace.linux.LiveMapping;
import dev.gclens.image.trace.linux.SystemCall;
import dev.gclens.model.NoCollectorException;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Profiles one process of a command that we have started, and keeps the copies of it that the profile will need. */
final class StartedProcess implements Observer {
    /** A collection is copied if it has marked so much more than the last one that was, and there is time. */
    private static final double FULLER = 1.05;

    /** The same, whatever it costs. */
    private static final double FAR_FULLER = 2;

    /** So many times its own length must pass between two copies that can be done without. */
    private static final int COPY_INTERVAL = 50;

    private final Tracee process;
    private final Shared shared;
    private final Probes probes = new Probes();
    private OptionalLong heapEnd = OptionalLong.empty();
    private @Nullable Layout layout;
    private @Nullable Recording recording;
    private boolean isFromStart = true;

    private @Nullable Copy fullest;
    private long fullestBytes;
    private long fullestNumber;
    private long nextCopyAt;
    private @Nullable Copy code;
    private List<Range> codeRanges = List.of();
    private @Nullable Copy end;
    private @Nullable Recorded recorded;

    /** What all the processes of one command have in common. */
    static final class Shared {
        final Profiler settings;
        final Unwinding unwinding;
        final LiveMemory memory = LiveMemory.forSurveys();
        final Set<String> obstacles = new LinkedHashSet<>();
        int processes;

        /** Of those that have ended, the one that allocated most. */
        @Nullable
        StartedProcess largest;

        Shared(Profiler settings, Unwinding unwinding) {
            this.settings = settings;
            this.unwinding = unwinding;
        }
    }

    private record Copy(ProcessCopy copy, ProcessImage image) {
        void close() {
            copy.close();
        }
    }

    StartedProcess(Tracee process, Shared shared) {
        this.process = process;
        this.shared = shared;
        process.followCalls(true);
        if (shared.settings.usesEvents()) {
            process.preferEvents();
        }
    }

    @Override
    public void found() {
        look();
        isFromStart = recording == null;
    }

    @Override
    public Observer forked(Tracee child) {
        StartedProcess observer = new StartedProcess(child, shared);
        observer.heapEnd = heapEnd;
        if (layout != null) {
            observer.isFromStart = false;
            observer.begin(layout);
        }
        return observer;
    }

    @Override
    public void calling(SystemCall call) {
        if (recording == null) {
            probes.calling(process, call, heapEnd, this::look, () -> recording != null);
        }
    }

    @Override
    public void touched(long address) {
        if (recording != null) {
            recording.touched(address, this::surveyed);
            unwind(recording.sampler().samples().takeFresh(Recording.BATCH));
        }
    }

    @Override
    public void tick() {
        if (recording != null) {
            process.forgoWatchpointsIfTrapsAreHandled();
            recording.tick();
        }
    }

    @Override
    public void ending(boolean crashed) {
        if (recording == null || recorded != null) {
            return;
        }
        if (!process.canWatch()) {
            shared.obstacles.add(
                    process.name()
                            + " could be given no watchpoints, since the machine has none or the program handles SIGTRAP: allow perf_event_open");
            return;
        }
        recording.collections().surveyLast(recording.sampler());
        recorded = Recorded.of(recording);
        shared.processes++;
        StartedProcess rival = shared.largest;
        if (rival == null
                || recorded.allocated() > Objects.requireNonNull(rival.recorded).allocated()) {
            unwind(recording.sampler().samples().takeFresh(0));
            end = hasFullestCollection() ? null : copy();
            if (code != null && (end != null || hasFullestCollection())) {
                shared.largest = this;
                Optional.ofNullable(rival).ifPresent(StartedProcess::release);
            }
        }
    }

    @Override
    public void close() {
        if (recording != null && recorded == null && recording.collections().seen() > 0) {
            shared.obstacles.add(
                    "A process that had collected was left out, since it executed another program, was killed or outlived the command");
        }
        if (!equals(shared.largest)) {
            release();
        }
    }

    /** Once the command has ended. Of the copies, it takes the one that has more that is reachable. */
    AllocationProfile profile(List<Limit> limits) {
        Recorded over = Objects.requireNonNull(recorded);
        Settings options = shared.settings.reading().sharing(shared.unwinding.dwarf());
        ProcessImage image = Objects.requireNonNull(code).image;
        OptionalLong collection = shared.settings.collectionOf(over.log());
        try (LoadedHeap last = end == null ? null : LoadedHeap.of(end.image, options);
                LoadedHeap earlier = fullest == null ? null : LoadedHeap.of(fullest.image, options)) {
            shared.unwinding.await();
            Recorded.Moment moment = last == null ? null : over.end(last, isFromStart);
            if (earlier != null
                    && (moment == null
                            || (collection.isPresent() && moment.heap().reachableBytes() < fullestBytes))) {
                moment = new Recorded.Moment(earlier.examination(), fullestNumber, isFromStart);
            }
            DebugInfo names = DebugInfo.of(image, Symbols.of(image), options.image(), shared.unwinding.dwarf());
            return over.profile(Objects.requireNonNull(moment), names, collection, limits);
        } finally {
            release();
        }
    }

    /** Otherwise the process is copied at its end too. */
    private boolean hasFullestCollection() {
        return fullest != null
                && recording != null
                && shared.settings.collectionOf(recording.collections()).isPresent()
                && recording.collections().fullest().orElseThrow().point().liveBytes() <= FULLER * fullestBytes;
    }

    private boolean look() {
        Copy copy = copy();
        if (copy == null) {
            return false;
        }
        heapEnd = Symbols.of(copy.image).addressOf(Probes.HEAP_END);
        try (LoadedHeap snapshot =
                LoadedHeap.of(copy.image, shared.settings.reading().withoutDebugInformation())) {
            begin(Layout.of(snapshot.collector()));
        } catch (NoCollectorException notYet) {
            // It has not started.
        } catch (SnapshotException unusable) {
            shared.obstacles.add(String.valueOf(unusable.getMessage()));
        } finally {
            copy.close();
        }
        return true;
    }

    private void begin(Layout found) {
        layout = found;
        recording = new Recording(process, found, shared.memory, shared.settings.share(), isFromStart);
        process.followCalls(false);
    }

    private void surveyed(long liveBytes) {
        long start = System.nanoTime();
        if (!shared.settings.takesLast() && liveBytes > (start > nextCopyAt ? FULLER : FAR_FULLER) * fullestBytes) {
            Optional.ofNullable(fullest).ifPresent(older -> shared.unwinding.then(older::close));
            fullest = copy();
            fullestBytes = liveBytes;
            fullestNumber = process.word(Objects.requireNonNull(layout).collections());
            nextCopyAt = start + COPY_INTERVAL * (System.nanoTime() - start);
        }
    }

    /** The process is copied anew whenever it has loaded more code. */
    private void unwind(List<Sample> samples) {
        if (samples.isEmpty() && (code != null || recorded == null)) {
            return;
        }
        List<Range> ranges = LiveMapping.listed(process.memory().thread()).stream()
                .filter(mapping -> mapping.isExecutable() && mapping.isFile())
                .map(LiveMapping::range)
                .toList();
        Copy newer = code != null && codeRanges.containsAll(ranges) ? null : copy();
        if (newer != null) {
            Optional.ofNullable(code).ifPresent(older -> shared.unwinding.then(older::close));
            code = newer;
            codeRanges = ranges;
        }
        if (code != null) {
            shared.unwinding.submit(samples, code.image);
        }
    }

    private @Nullable Copy copy() {
        try {
            ProcessCopy copy = process.copy();
            return new Copy(copy, copy.image(shared.settings.reading().image()));
        } catch (IOException failure) {
            shared.obstacles.add(process.name() + " could not be copied, because " + failure.getMessage());
            return null;
        }
    }

    private void release() {
        Stream.of(fullest, code, end).filter(Objects::nonNull).forEach(copy -> shared.unwinding.then(copy::close));
        fullest = null;
        code = null;
        end = null;
    }
}
