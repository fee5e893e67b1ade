package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Site;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The best sighting of each mistake in a series of checks. A holder's name may change as the program runs. */
final class KnownMistakes {
    private static final Comparator<Finding> BEST_FIRST = Comparator.comparing(Finding::severity)
            .thenComparing(Finding::rule)
            .thenComparing(finding -> finding.holder().owner())
            .thenComparing(Finding::confidence)
            .thenComparingLong(finding -> -finding.stake().bytes());

    private final List<Known> known = new ArrayList<>();

    private long check;

    /** The {@code words} are those of the latest sighting, and the {@code fingerprints} those of all. The numbers are of checks. */
    private record Known(Finding best, Map<Long, Long> words, Set<String> fingerprints, long first, long last) {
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
        for (Finding finding : findings) {
            List<Known> same = new ArrayList<>(known.stream()
                    .filter(each -> each.sharesWords(finding) || each.sharesSite(finding))
                    .toList());
            // Two that were there at the same time are two, even when one has gone.
            long since = same.stream().mapToLong(Known::first).min().orElse(check);
            known.stream()
                    .filter(each -> each.last < since
                            && each.sharesName(finding)
                            && findings.stream().noneMatch(each::sharesWords))
                    .forEach(same::add);
            // Holders that have lost their owners are all one finding, however many mistakes they were.
            if (same.size() < 2 || finding.holder().owner() != Finding.Owner.NONE) {
                known.removeAll(same);
                known.add(merge(same, finding));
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
        return known.stream().anyMatch(each -> each.sharesName(finding) || each.sharesWords(finding));
    }

    /** Worst first. */
    List<Finding> findings() {
        return Finding.toldApart(
                known.stream().map(Known::best).sorted(Merge.WORST_FIRST).toList());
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
                best.with(best.identity().with(aliases)).withSites(sites),
                finding.holder().words(),
                fingerprints,
                first,
                check);
    }
}
