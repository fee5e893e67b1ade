package dev.gclens.analyzer.diff;

import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Change;
import dev.gclens.analyzer.result.Difference;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Profile;
import dev.gclens.analyzer.result.RetentionPath;
import dev.gclens.analyzer.result.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Finds what grew. It matches objects by path and type and never by address, so the snapshots may be of two runs. */
public final class Comparison {
    private static final Comparator<Change> MOST_GROWTH_FIRST =
            Comparator.comparingLong((Change change) -> -change.grownBytes()).thenComparing(Change::name);

    private Comparison() {}

    public static Difference of(Profile older, Profile newer) {
        Map<String, Map<String, Tally>> before = byContainer(older);
        Map<String, Map<String, Tally>> after = byContainer(newer);
        List<Difference.Container> containers = new ArrayList<>();
        for (String name : names(before, after)) {
            Map<String, Tally> was = before.getOrDefault(name, Map.of());
            Map<String, Tally> is = after.getOrDefault(name, Map.of());
            if (!sum(was).equals(sum(is))) {
                containers.add(new Difference.Container(new Change(name, sum(was), sum(is)), changes(was, is)));
            }
        }
        containers.sort(Comparator.comparing(Difference.Container::change, MOST_GROWTH_FIRST));
        return new Difference(
                new Change("the reachable heap", sum(older.types()), sum(newer.types())),
                containers,
                changes(older.types(), newer.types()),
                owners(older, newer),
                limits(older, newer));
    }

    private static Map<String, Map<String, Tally>> byContainer(Profile profile) {
        Map<String, Map<String, Tally>> containers = new HashMap<>();
        for (RetentionPath path : profile.paths()) {
            containers
                    .computeIfAbsent(String.join("", path.container()), _ -> new HashMap<>())
                    .merge(String.join(" → ", path.types()), path.objects(), Tally::plus);
        }
        return containers;
    }

    private static List<Change> changes(Map<String, Tally> before, Map<String, Tally> after) {
        return names(before, after).stream()
                .map(name ->
                        new Change(name, before.getOrDefault(name, Tally.NONE), after.getOrDefault(name, Tally.NONE)))
                .filter(change -> !change.before().equals(change.after()))
                .sorted(MOST_GROWTH_FIRST)
                .toList();
    }

    private static List<Difference.Owner> owners(Profile older, Profile newer) {
        List<Difference.Owner> owners = new ArrayList<>();
        for (int i = 0; i < older.owners().size(); i++) {
            Analysis.Owner was = older.owners().get(i);
            Analysis.Owner is = newer.owners().get(i);
            boolean recorded =
                    was.residentBytes().isPresent() && is.residentBytes().isPresent();
            owners.add(new Difference.Owner(
                    was.name(),
                    was.mappedBytes(),
                    is.mappedBytes(),
                    recorded ? was.residentBytes() : OptionalLong.empty(),
                    recorded ? is.residentBytes() : OptionalLong.empty()));
        }
        return owners;
    }

    private static List<Limit> limits(Profile older, Profile newer) {
        Set<Limit> limits = new LinkedHashSet<>(older.limits());
        limits.addAll(newer.limits());
        if (!older.program().equals(newer.program())) {
            limits.add(new Limit(
                    "The snapshots are of different programs, " + older.program() + " and " + newer.program()
                            + ", so their paths may not match.",
                    false));
        }
        return List.copyOf(limits);
    }

    private static Set<String> names(Map<String, ?> before, Map<String, ?> after) {
        Set<String> names = new HashSet<>(before.keySet());
        names.addAll(after.keySet());
        return names;
    }

    private static Tally sum(Map<String, Tally> tallies) {
        return tallies.values().stream().reduce(Tally.NONE, Tally::plus);
    }
}
