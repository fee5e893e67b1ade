package dev.gclens.analyzer.atlas;

import dev.gclens.analyzer.atlas.AddressSpace.Region;
import dev.gclens.analyzer.atlas.AddressSpace.Role;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.RootRange;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Chooses the regions of an {@link AddressSpace}: those that say most stay apart, and the runs between them fold. */
final class Regions {
    static final int MAX_APART = 200;

    private static final Comparator<Region> LEAST_TELLING_FIRST = Comparator.comparing(
                    (Region region) -> !region.findings().isEmpty())
            // A heap section counts as if each of its pages were a pointer.
            .thenComparing(region -> region.pointers() > 0 || region.role() == Role.HEAP)
            .thenComparingLong(region -> region.role() == Role.HEAP ? region.bytes() / 4096 : region.pointers())
            .thenComparingLong(Region::bytes);

    private Regions() {}

    /** At most twice {@link #MAX_APART} and one, in address order. */
    static List<Region> of(RangeSet sections, List<RootRange> ranges, List<Finding> findings) {
        NavigableMap<Long, List<String>> holders = new TreeMap<>();
        for (Finding finding : findings) {
            holders.computeIfAbsent(finding.holder().address(), _ -> new ArrayList<>())
                    .add(finding.fingerprint());
        }
        List<Region> all = new ArrayList<>();
        for (Range section : sections.ranges()) {
            all.add(region(section, Role.HEAP, "heap section", 0, holders));
        }
        for (RootRange range : ranges) {
            if (range.start() < range.end()) {
                all.add(region(
                        new Range(range.start(), range.end()), role(range), name(range), range.pointers(), holders));
            }
        }
        all.sort(Comparator.comparingLong(region -> region.range().start()));
        return folded(all);
    }

    private static Role role(RootRange range) {
        if (!range.scanned()) {
            return Role.UNSCANNED;
        }
        return range.kind().endsWith("stack") ? Role.STACK : Role.ROOT;
    }

    private static String name(RootRange range) {
        if (!range.scanned()) {
            return range.kind().equals("stack") ? "unscanned part of the " + range.name() : range.name();
        }
        // The name of a scanned stack, or of static data, says only whose it is.
        boolean isOwned = role(range) == Role.STACK || range.kind().equals("static-data");
        return isOwned ? range.kind().replace('-', ' ') + " of " + range.name() : range.name();
    }

    private static Region region(
            Range range, Role role, String name, long pointers, NavigableMap<Long, List<String>> holders) {
        List<String> findings = holders.subMap(range.start(), range.end()).values().stream()
                .flatMap(List::stream)
                .toList();
        return new Region(range, role, name, range.length(), pointers, findings);
    }

    private static List<Region> folded(List<Region> all) {
        Set<Region> apart = all.stream()
                .sorted(LEAST_TELLING_FIRST.reversed())
                .limit(MAX_APART)
                .collect(Collectors.toSet());
        List<Region> regions = new ArrayList<>();
        for (int first = 0, end = 1; first < all.size(); first = end++) {
            while (end < all.size() && !apart.contains(all.get(first)) && !apart.contains(all.get(end))) {
                end++;
            }
            regions.add(end - first == 1 ? all.get(first) : run(all.subList(first, end)));
        }
        return regions;
    }

    private static Region run(List<Region> regions) {
        long end =
                regions.stream().mapToLong(region -> region.range().end()).max().orElseThrow();
        return new Region(
                new Range(regions.getFirst().range().start(), end),
                Role.MIXED,
                Quantities.count(regions.size(), "minor range"),
                regions.stream().mapToLong(Region::bytes).sum(),
                regions.stream().mapToLong(Region::pointers).sum(),
                List.of());
    }
}
