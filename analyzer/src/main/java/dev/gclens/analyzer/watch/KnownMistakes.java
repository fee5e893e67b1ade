package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The best sighting of each mistake in a series of checks. A holder's name may change as the program runs. */
final class KnownMistakes {
    private static final Comparator<Finding> BEST_FIRST = Comparator.comparing(Finding::severity)
            .thenComparing(Finding::rule)
            .thenComparing(finding -> finding.holder().owner())
            .thenComparing(Finding::confidence)
            .thenComparingLong(finding -> -finding.stake().bytes());

    /** By a serial number. */
    private final NavigableMap<Long, Known> known = new TreeMap<>();

    /** The numbers of the mistakes that have a word's value, a line or a name, so that none is compared with all. */
    private final Map<Object, Set<Long>> byKey = new HashMap<>();

    private long serial;

    private long check;

    private record Alias(String fingerprint) {}

    /** The {@code words} are those of the latest sighting, and the {@code fingerprints} those of all. The numbers are of checks. */
    private record Known(
            long number, Finding best, Map<Long, Long> words, Set<String> fingerprints, long first, long last) {
        Stream<Object> keys() {
            return Stream.of(
                            words.values().stream(),
                            lineOf(best).stream(),
                            fingerprints.stream(),
                            best.identity().aliases().stream().map(Alias::new))
                    .flatMap(keys -> keys);
        }

        /** An array that grows moves, and by the time it has lost its owner only its first target is the same. */
        boolean sharesWords(Finding finding) {
            Finding.Holder holder = finding.holder();
            boolean mayHaveMoved = holder.words().size() == 1
                    && words.size() == 1
                    && (holder.owner() == Finding.Owner.NONE || best.holder().owner() == Finding.Owner.NONE);
            return best.cause() == finding.cause()
                    && holder.words().entrySet().stream()
                            .anyMatch(word -> word.getValue().equals(words.get(word.getKey()))
                                    || (mayHaveMoved && words.containsValue(word.getValue())));
        }

        /** One line to change is one mistake. */
        boolean sharesSite(Finding finding) {
            return best.cause() == finding.cause()
                    && finding.rule() != Rule.FALSE_RETENTION
                    && lineOf(best).isPresent()
                    && lineOf(best).equals(lineOf(finding));
        }

        private static Optional<Call> lineOf(Finding finding) {
            return finding.site(Site.Role.HOLDER).map(site -> site.calls().getFirst());
        }

        boolean sharesName(Finding finding) {
            return fingerprints.contains(finding.fingerprint())
                    || best.identity().aliases().contains(finding.fingerprint())
                    || !Collections.disjoint(fingerprints, finding.identity().aliases());
        }
    }

    /** Adds the findings of one check. Two with the same form are one mistake only if their words say so. */
    void addAll(List<Finding> findings) {
        check++;
        Set<Long> stillThere = findings.stream()
                .flatMap(finding -> candidates(finding).stream().filter(each -> each.sharesWords(finding)))
                .map(Known::number)
                .collect(Collectors.toSet());
        for (Finding finding : findings) {
            List<Known> candidates = candidates(finding);
            List<Known> same = new ArrayList<>(candidates.stream()
                    .filter(each -> each.sharesWords(finding)
                            || (each.sharesSite(finding) && each.last < check && !stillThere.contains(each.number)))
                    .toList());
            // Two that were there at the same time are two, even when one has gone.
            long since = same.stream().mapToLong(Known::first).min().orElse(check);
            candidates.stream()
                    .filter(each -> each.last < since && each.sharesName(finding) && !stillThere.contains(each.number))
                    .forEach(same::add);
            // Holders that have lost their owners are all one finding, however many mistakes they were.
            if (same.size() < 2 || finding.holder().owner() != Finding.Owner.NONE) {
                same.forEach(this::remove);
                add(merge(same, finding));
            }
        }
    }

    /** Whether two sightings are of one holder, which may have moved as it grew. */
    static boolean shareWords(Finding one, Finding other) {
        return !Collections.disjoint(
                Set.copyOf(one.holder().words().values()),
                other.holder().words().values());
    }

    boolean includes(Finding finding) {
        return candidates(finding).stream().anyMatch(each -> each.sharesName(finding) || each.sharesWords(finding));
    }

    /** Worst first. */
    List<Finding> findings() {
        return Finding.toldApart(known.values().stream()
                .map(Known::best)
                .sorted(Merge.WORST_FIRST)
                .toList());
    }

    /** All that may share words, a site or a name with a finding, the oldest first. */
    private List<Known> candidates(Finding finding) {
        return Stream.of(
                        finding.holder().words().values().stream(),
                        Known.lineOf(finding).stream(),
                        finding.identity().aliases().stream(),
                        Stream.of(finding.fingerprint(), new Alias(finding.fingerprint())))
                .flatMap(keys -> keys)
                .flatMap(key -> byKey.getOrDefault(key, Set.of()).stream())
                .distinct()
                .sorted()
                .map(known::get)
                .toList();
    }

    private void add(Known mistake) {
        known.put(mistake.number, mistake);
        mistake.keys()
                .forEach(key -> byKey.computeIfAbsent(key, _ -> new HashSet<>()).add(mistake.number));
    }

    private void remove(Known mistake) {
        known.remove(mistake.number);
        mistake.keys()
                .forEach(key -> byKey.computeIfPresent(key, (_, numbers) -> {
                    numbers.remove(mistake.number);
                    return numbers.isEmpty() ? null : numbers;
                }));
    }

    private Known merge(List<Known> same, Finding finding) {
        Set<String> fingerprints = new HashSet<>(Set.of(finding.fingerprint()));
        Set<String> aliases = new HashSet<>(finding.identity().aliases());
        Finding best = finding;
        long first = check;
        for (Known each : same) {
            first = Math.min(first, each.first);
            fingerprints.addAll(each.fingerprints);
            aliases.addAll(each.best.identity().aliases());
            best = BEST_FIRST.compare(each.best, best) <= 0 ? each.best : best;
        }
        aliases.addAll(fingerprints);
        List<Site> sites = Stream.concat(same.stream().map(Known::best), Stream.of(finding))
                .flatMap(each -> each.sites().stream())
                .toList();
        return new Known(
                serial++,
                best.with(best.identity().with(aliases)).withSites(sites),
                finding.holder().words(),
                fingerprints,
                first,
                check);
    }
}
