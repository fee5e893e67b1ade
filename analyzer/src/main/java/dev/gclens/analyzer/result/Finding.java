package dev.gclens.analyzer.result;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One mistake in the program.
 *
 * @param stake all that is at stake, children included; for a dangling pointer, the distinct targets
 * @param headline what happens, in a line
 * @param message the evidence, in sentences
 * @param evidence the rules that bore on it, the deciding one first
 * @param examples the addresses of a few of the objects
 * @param sites one for each role that applies, if the program was traced
 */
public record Finding(
        Rule rule,
        Cause cause,
        Severity severity,
        Confidence confidence,
        Tally stake,
        Fingerprint identity,
        String headline,
        String message,
        List<Evidence> evidence,
        String fix,
        Holder holder,
        List<Long> examples,
        List<Step> path,
        List<Site> sites) {
    public Finding {
        sites = List.copyOf(sites);
        evidence = List.copyOf(evidence);
        examples = List.copyOf(examples);
        path = List.copyOf(path);
    }

    public Finding(
            Rule rule,
            Cause cause,
            Severity severity,
            Confidence confidence,
            Tally stake,
            Fingerprint identity,
            String headline,
            String message,
            List<Evidence> evidence,
            String fix,
            Holder holder,
            List<Long> examples,
            List<Step> path) {
        this(
                rule,
                cause,
                severity,
                confidence,
                stake,
                identity,
                headline,
                message,
                evidence,
                fix,
                holder,
                examples,
                path,
                List.of());
    }

    /**
     * The word or container to blame.
     *
     * @param location the line that allocated it or else declares it, if known
     * @param words by address, the values of some of its words, by which a later check of the process knows it again
     */
    public record Holder(
            long address, String name, @Nullable SourceLocation location, Owner owner, Map<Long, Long> words) {
        public Holder {
            words = Map.copyOf(words);
        }

        public Holder(long address, String name, @Nullable SourceLocation location) {
            this(address, name, location, Owner.GLOBAL, Map.of());
        }
    }

    /** What leads to a holder, the most lasting first. */
    public enum Owner {
        GLOBAL,
        LOCAL,
        NONE
    }

    /** The same in another run and after a rebuild. */
    public String fingerprint() {
        return identity.value();
    }

    /** Empty unless it is known. */
    public Optional<Site> site(Site.Role role) {
        return sites.stream()
                .filter(site -> site.role() == role && site.isKnown())
                .findFirst();
    }

    public Finding with(Fingerprint other) {
        return with(other, holder, sites);
    }

    /** With the known ones among these in place of those that it lacks. The line to change becomes its location. */
    public Finding withSites(List<Site> more) {
        Map<Site.Role, Site> best = new EnumMap<>(Site.Role.class);
        Stream.concat(sites.stream(), more.stream())
                .forEach(site -> best.merge(site.role(), site, (one, other) -> one.isKnown() ? one : other));
        Holder located = Optional.ofNullable(best.get(rule == Rule.LEAK ? Site.Role.OBJECT : Site.Role.HOLDER))
                .flatMap(Site::location)
                .map(line -> new Holder(holder.address, holder.name, line, holder.owner, holder.words))
                .orElse(holder);
        return with(identity, located, List.copyOf(best.values()));
    }

    private Finding with(Fingerprint newIdentity, Holder newHolder, List<Site> newSites) {
        return new Finding(
                rule,
                cause,
                severity,
                confidence,
                stake,
                newIdentity,
                headline,
                message,
                evidence,
                fix,
                newHolder,
                examples,
                path,
                newSites);
    }

    /** Where no name tells two mistakes apart, their order does, so that no two share a fingerprint. */
    public static List<Finding> toldApart(List<Finding> findings) {
        Set<String> taken = new HashSet<>();
        List<Finding> distinct = new ArrayList<>();
        for (Finding finding : findings) {
            String value = finding.fingerprint();
            while (!taken.add(value)) {
                value = Fingerprint.hash(finding.cause, value);
            }
            distinct.add(finding.with(new Fingerprint(value, finding.identity.aliases())));
        }
        return distinct;
    }
}
