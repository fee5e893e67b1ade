package dev.gclens.analyzer.profile;

import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.retention.Keepers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Joins the samples with what a snapshot shows of the heap, and sums them by call stack. */
final class Estimate {
    /** So many of the innermost calls make a site. */
    private static final int SITE_CALLS = 4;

    private static final int CHECKPOINTS = 4;
    private static final int SAMPLES_TO_GROW = 8;

    private final List<Sample> samples;

    private final List<Long> checkpoints;
    private final Predicate<Sample> isLive;
    private final IdentityHashMap<Sample, Double> calibrated = new IdentityHashMap<>();
    private final IdentityHashMap<Sample, String> keptBy = new IdentityHashMap<>();
    private final Map<String, Long> unsampled = new HashMap<>();
    private long unsampledObjects;

    /** Live memory is that which the collection with this number keeps. */
    Estimate(List<Sample> samples, long collection, List<CollectionLog.Entry> collections) {
        this.samples = samples;
        this.isLive = sample -> sample.isKeptBy(collection);
        long last = collections.isEmpty() ? 0 : collections.getLast().allocated();
        this.checkpoints = IntStream.rangeClosed(1, CHECKPOINTS)
                .mapToObj(part -> collections.stream()
                        .min(Comparator.comparingLong(each -> Math.abs(each.allocated() - last / CHECKPOINTS * part))))
                .flatMap(Optional::stream)
                .map(each -> each.point().collection())
                .distinct()
                .toList();
    }

    /**
     * Takes the keepers of the samples from a snapshot, which is of the collection with this number or of just before it. If
     * {@code isWhole}, all its objects could have been sampled. It then has the exact bytes that each keeper has in cells of
     * each size, and the samples need only say how those divide among the call stacks.
     */
    void join(Keepers keepers, long collection, boolean isWhole) {
        Map<Keepers.Stratum, List<Sample>> strata = new HashMap<>();
        for (Sample sample :
                samples.stream().filter(sample -> sample.isKeptBy(collection)).toList()) {
            keepers.at(sample.cell).ifPresent(stratum -> {
                strata.computeIfAbsent(stratum, _ -> new ArrayList<>()).add(sample);
                keptBy.put(sample, stratum.keeper());
            });
        }
        (isWhole ? keepers.bytes() : Map.<Keepers.Stratum, Long>of()).forEach((stratum, bytes) -> {
            List<Sample> members = strata.getOrDefault(stratum, List.of());
            double weight = members.stream().mapToDouble(sample -> sample.bytes).sum();
            members.forEach(sample -> calibrated.put(sample, bytes * sample.bytes / weight));
            if (members.isEmpty()) {
                unsampled.merge(stratum.keeper(), bytes, Long::sum);
                unsampledObjects += bytes / stratum.cellSize();
            }
        });
    }

    List<AllocationProfile.Entry> stacks(Function<Sample, List<Call>> calls) {
        Map<List<Call>, List<Sample>> byStack =
                samples.stream().collect(Collectors.groupingBy(calls, LinkedHashMap::new, Collectors.toList()));
        List<AllocationProfile.Entry> entries = new ArrayList<>();
        byStack.forEach((stack, members) -> entries.add(entry(stack, members)));
        if (!unsampled.isEmpty()) {
            Tally rest = new Tally(
                    unsampledObjects,
                    unsampled.values().stream().mapToLong(Long::longValue).sum());
            entries.add(new AllocationProfile.Entry(List.of(), Tally.NONE, rest, 0, 0, largestFirst(unsampled), false));
        }
        entries.sort(Comparator.comparingLong(
                        (AllocationProfile.Entry entry) -> -entry.live().bytes())
                .thenComparingLong(entry -> -entry.allocated().bytes()));
        return entries;
    }

    /** Calls on one line count as one, and so does a recursion. */
    List<AllocationProfile.Entry> sites(Function<Sample, List<Call>> calls) {
        Map<String, List<Call>> byText = new HashMap<>();
        return stacks(
                calls.andThen(Estimate::siteOf).andThen(site -> byText.computeIfAbsent(site.toString(), _ -> site)));
    }

    private static List<Call> siteOf(List<Call> stack) {
        Set<String> functions = new HashSet<>();
        return stack.stream()
                .filter(call -> functions.add(call.name()))
                .limit(SITE_CALLS)
                .toList();
    }

    private AllocationProfile.Entry entry(List<Call> calls, List<Sample> members) {
        List<Sample> kept = members.stream().filter(isLive).toList();
        Map<String, Long> byKeeper = new HashMap<>();
        for (Sample sample : kept) {
            Optional.ofNullable(keptBy.get(sample))
                    .ifPresent(keeper -> byKeeper.merge(keeper, Math.round(liveBytes(sample)), Long::sum));
        }
        Tally alive = tally(kept, this::liveBytes);
        Tally allocated = tally(members, sample -> sample.bytes);
        // The live figure is the better estimate, and what is live was allocated.
        return new AllocationProfile.Entry(
                calls,
                allocated.bytes() < alive.bytes() ? alive : allocated,
                alive,
                members.size(),
                kept.size(),
                largestFirst(byKeeper),
                isGrowing(members));
    }

    private double liveBytes(Sample sample) {
        return calibrated.getOrDefault(sample, sample.bytes);
    }

    /** Whether each quarter of the run added a good part of what the site has in the end. */
    private boolean isGrowing(List<Sample> members) {
        List<List<Sample>> kept = checkpoints.stream()
                .map(number -> members.stream()
                        .filter(sample -> sample.isKeptBy(number))
                        .toList())
                .toList();
        long[] bytes = kept.stream()
                .mapToLong(each -> tally(each, sample -> sample.bytes).bytes())
                .toArray();
        return kept.size() >= CHECKPOINTS - 1
                && kept.getLast().size() >= SAMPLES_TO_GROW
                && IntStream.range(1, bytes.length)
                        .allMatch(index -> bytes[index] - bytes[index - 1] > bytes[bytes.length - 1] / 10);
    }

    private static Tally tally(List<Sample> members, ToDoubleFunction<Sample> bytes) {
        return new Tally(
                Math.round(members.stream()
                        .mapToDouble(sample -> bytes.applyAsDouble(sample) / sample.size)
                        .sum()),
                Math.round(members.stream().mapToDouble(bytes).sum()));
    }

    private static List<AllocationProfile.Keeper> largestFirst(Map<String, Long> bytes) {
        return bytes.entrySet().stream()
                .map(entry -> new AllocationProfile.Keeper(entry.getKey(), entry.getValue()))
                .sorted(Comparator.comparingLong((AllocationProfile.Keeper keeper) -> -keeper.bytes())
                        .thenComparing(AllocationProfile.Keeper::name))
                .toList();
    }
}
