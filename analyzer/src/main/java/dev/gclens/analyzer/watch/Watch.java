package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.image.trace.Ending;
import dev.gclens.image.trace.Invocation;
import dev.gclens.image.trace.LiveMemory;
import dev.gclens.image.trace.Tracer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Runs an unmodified program and checks it as it goes.
 *
 * @param everyCollection whether each collection gets the full check, however long that takes
 * @param useWatchpoints whether to use the processor's debug registers, if it has any
 * @param cleansMemory whether to have the program's allocators fill the memory that they hand out
 * @param maxLiveBytes a collection that marks more gets the full check, with its retainers
 *
 */
public record Watch(
        Options options,
        boolean everyCollection,
        boolean useWatchpoints,
        boolean cleansMemory,
        OptionalLong maxLiveBytes,
        Listener listener) {

    /** Hears of each check whose findings are reported, on another thread, one at a time. */
    @FunctionalInterface
    public interface Listener {
        Listener NONE = (_, _) -> {};

        /** The result has only the findings that count. The dump is valid during the call. */
        void found(CheckResult result, Dump dump);

        /** The findings that are {@code cleared} count no more, since the program never read their holder, unless the command goes on to fail. */
        default void withdrawn(Predicate<Finding> cleared) {}
    }

    /** The core of one check, with the allocation sites that are known. */
    @FunctionalInterface
    public interface Dump {
        void save(Path file) throws IOException;
    }

    public WatchResult run(Invocation invocation) {
        Budget budget = new Budget(System::nanoTime);
        List<History> histories = new ArrayList<>();
        Ending ending;
        try (Examiner examiner = new Examiner(this);
                SampleQueue queue = new SampleQueue(examiner, budget)) {
            ProcessWatch.Shared shared =
                    new ProcessWatch.Shared(this, budget, queue, LiveMemory.forSurveys(), histories);
            ending = Tracer.run(invocation, Probes.COLLECTOR_MESSAGE, process -> new ProcessWatch(process, shared));
        }
        if (ending.exitCode() != 0) {
            histories.forEach(History::revokeAcquittalsBySample);
        }
        return result(ending, histories);
    }

    private static WatchResult result(Ending ending, List<History> histories) {
        Map<String, List<History>> byProgram = new LinkedHashMap<>();
        Set<Limit> limits = new LinkedHashSet<>();
        for (History history : histories) {
            if (history.wasChecked()) {
                byProgram
                        .computeIfAbsent(history.fullest().program(), _ -> new ArrayList<>())
                        .add(history);
            } else {
                limits.addAll(history.limits());
            }
        }
        if (byProgram.isEmpty() && limits.isEmpty()) {
            limits.add(new Limit(
                    "No process used a collector: check that the command runs the tests, and does not find their"
                            + " results in a cache or hand them to a server or container.",
                    true));
        }
        if (ending.survivors() > 0) {
            limits.add(new Limit(
                    "The command ended before " + Quantities.count(ending.survivors()) + " of its processes with a"
                            + " collector, which went on unchecked: have it wait for them.",
                    true));
        }
        return new WatchResult(
                ending.exitCode(),
                ending.signal(),
                byProgram.values().stream().map(Merge::of).toList(),
                List.copyOf(limits));
    }
}
