package dev.gclens.analyzer.profile;

import dev.gclens.analyzer.Internals;
import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.load.LoadedHeap;
import dev.gclens.analyzer.load.Settings;
import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.watch.Probes;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.files.PrivateFiles;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.trace.Attachment;
import dev.gclens.image.trace.Capture;
import dev.gclens.image.trace.Ending;
import dev.gclens.image.trace.Invocation;
import dev.gclens.image.trace.LiveMemory;
import dev.gclens.image.trace.Tracer;
import dev.gclens.image.trace.WatchedProcess;
import dev.gclens.image.trace.linux.Ptrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds out which call stacks allocate a program's memory, and what keeps it.
 *
 * @param share how much of the program's time sampling may take, such as 0.07
 * @param takesLast whether live memory is that of the last collection, and not of the fullest
 * @param usesEvents whether a program that we start is watched by performance events, if the kernel grants them
 */
public record Profiler(Options options, double share, boolean takesLast, boolean usesEvents) {
    private static final long TICK_NANOS = 4_000_000;

    /** A profile, and how the command ended. */
    public record Run(AllocationProfile profile, Ending ending) {}

    /** Of several processes, gives the one that allocated most. */
    public Run run(Invocation invocation) {
        requireWatchpoints();
        try (Unwinding unwinding = new Unwinding()) {
            StartedProcess.Shared shared = new StartedProcess.Shared(this, unwinding);
            Ending ending = Tracer.run(
                    invocation, Probes.COLLECTOR_MESSAGE, TICK_NANOS, process -> new StartedProcess(process, shared));
            StartedProcess largest = shared.largest;
            if (largest == null) {
                throw new SnapshotException(shared.obstacles.stream()
                        .findFirst()
                        .orElse("no process of " + invocation.program()
                                + " used bdwgc: name the program itself, or a command that starts it"));
            }
            List<Limit> limits = new ArrayList<>();
            shared.obstacles.forEach(obstacle -> limits.add(new Limit(obstacle + ".", false)));
            if (shared.processes > 1) {
                limits.add(new Limit(
                        "Of " + Quantities.count(shared.processes)
                                + " processes with a collector, this is the one that allocated most.",
                        false));
            }
            return new Run(largest.profile(limits), ending);
        }
    }

    /** The process is captured before and afterwards. It must not be a {@link Process} of this JVM. */
    public AllocationProfile attach(int process, Duration time) {
        requireWatchpoints();
        try (Unwinding unwinding = new Unwinding();
                LoadedHeap before = capture(process, reading().withoutDebugInformation())) {
            Layout layout = Layout.of(before.collector());
            ProcessImage image = before.collector().image();
            Follower follower = new Follower(layout, image, unwinding);
            List<Integer> unseen = new ArrayList<>(
                    Attachment.follow(image.processId(), image.memory().wordSize(), time, TICK_NANOS, follower::begin));
            Recorded recorded = follower.end();
            unseen.removeAll(layout.markers());
            List<Limit> limits = new ArrayList<>(
                    List.of(new Limit("Objects that were allocated before the profile began are left out.", false)));
            if (!unseen.isEmpty()) {
                limits.add(new Limit(
                        Quantities.count(unseen.size(), "thread")
                                + " had signals blocked, and went unseen. Their bytes count for the calls of the others.",
                        false));
            }
            Settings sharing = reading().sharing(unwinding.dwarf());
            DebugInfo names = DebugInfo.of(image, Symbols.of(image), reading().image(), unwinding.dwarf());
            try (LoadedHeap after = capture(process, sharing)) {
                return recorded.profile(recorded.end(after, false), names, collectionOf(recorded.log()), limits);
            } catch (SnapshotException ended) {
                limits.add(new Limit("What keeps the objects is unknown, since " + ended.getMessage() + ".", false));
                Recorded.Moment start = new Recorded.Moment(before.examination(), 0, false);
                return recorded.profile(start, names, collectionOf(recorded.log()), limits);
            }
        }
    }

    /** Empty if there has been none but the one with which the collector starts. */
    OptionalLong collectionOf(CollectionLog log) {
        long number = takesLast
                ? log.lastNumber()
                : log.fullest().map(entry -> entry.point().collection()).orElse(0L);
        return number > 1 && log.seen() > 0 ? OptionalLong.of(number) : OptionalLong.empty();
    }

    private final class Follower implements Attachment.Listener {
        private final Layout layout;
        private final ProcessImage image;
        private final Unwinding unwinding;
        private @Nullable Recording recording;

        Follower(Layout layout, ProcessImage image, Unwinding unwinding) {
            this.layout = layout;
            this.image = image;
            this.unwinding = unwinding;
        }

        Attachment.Listener begin(WatchedProcess process) {
            recording = new Recording(process, layout, LiveMemory.forSurveys(), share, false);
            return this;
        }

        @Override
        public void touched(long address) {
            recording().touched(address, _ -> {});
        }

        @Override
        public void tick() {
            recording().tick();
            unwinding.submit(recording().sampler().samples().takeFresh(Recording.BATCH), image);
        }

        Recorded end() {
            Recorded recorded = Recorded.of(recording());
            unwinding.submit(recording().sampler().samples().takeFresh(0), image);
            unwinding.await();
            return recorded;
        }

        private Recording recording() {
            return Objects.requireNonNull(recording);
        }
    }

    private static LoadedHeap capture(int process, Settings options) {
        try {
            Path core = PrivateFiles.temporaryCore();
            try {
                Capture.write(process, core);
                return LoadedHeap.open(core, options);
            } finally {
                Files.delete(core);
            }
        } catch (IOException failure) {
            throw new SnapshotException(
                    "no temporary file can be written (" + failure.getMessage() + "): set TMPDIR", failure);
        }
    }

    private static void requireWatchpoints() {
        if (!Ptrace.IS_X86) {
            throw new SnapshotException(
                    "profiling needs the watchpoints of an x86 processor: compare two captures with `gclens diff` instead");
        }
    }

    Settings reading() {
        return Internals.settingsOf(options);
    }
}
