package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.HeldWord;
import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.evidence.Referrers;
import dev.gclens.analyzer.evidence.Ruling;
import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.evidence.Targets;
import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongToIntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Puts the accused holders that are one mistake together. */
final class Mistakes {
    /** Two records of one size may be two mistakes, but more are of one type. */
    private static final int ALIKE_RECORDS = 3;

    private final Subject subject;
    private final Targets targets;
    private final Referrers referrers;
    private final Ways ways;
    private final Identities identities;

    Mistakes(Subject subject, Targets targets, Referrers referrers, Ways ways) {
        this.subject = subject;
        this.targets = targets;
        this.referrers = referrers;
        this.ways = ways;
        this.identities = new Identities(subject, targets, referrers, ways);
    }

    /** In the order found. No loss mixes holders that a rule supports with those that are open. */
    List<Loss> among(List<Accusation> accusations) {
        Map<List<Object>, List<Accusation>> comparable = new LinkedHashMap<>();
        for (Accusation accusation : accusations) {
            comparable
                    .computeIfAbsent(
                            List.of(accusation.cause(), accusation.ruling().outcome()), _ -> new ArrayList<>())
                    .add(accusation);
            accusation.ruling().words().stream()
                    .filter(word ->
                            word.target() == Target.LOST && accusation.ruling().outcome() == Ruling.Outcome.SUPPORTED)
                    .findFirst()
                    .ifPresent(word -> ways.paths().addLastResort(word.word(), targets.cell(word.value())));
        }
        return comparable.values().stream()
                .flatMap(alike -> group(alike).stream())
                .flatMap(group -> loss(group).stream())
                .toList();
    }

    private Collection<List<Accusation>> group(List<Accusation> all) {
        Partition partition = new Partition(all.size());
        NavigableMap<Long, Integer> byStart = new TreeMap<>();
        List<Optional<String>> names = all.stream().map(identities::nameOf).toList();
        Map<Long, List<Integer>> bySize = new HashMap<>();
        Map<Object, List<Integer>> byVariable = new HashMap<>();
        for (int i = 0; i < all.size(); i++) {
            Accusation accusation = all.get(i);
            partition.joinBy(i, names.get(i).<Object>map(name -> name).orElseGet(() -> ownerOf(accusation)));
            byStart.put(accusation.holder().range().start(), i);
            Word slot = accusation.referrer();
            if (names.get(i).isEmpty()
                    && slot != null
                    && referrers.containerOf(slot.address()).isEmpty()) {
                byVariable
                        .computeIfAbsent(subject.names().anchor(slot), _ -> new ArrayList<>())
                        .add(i);
            }
            if (accusation.isRecord()) {
                bySize.computeIfAbsent(accusation.holder().range().length(), _ -> new ArrayList<>())
                        .add(i);
            }
        }
        LongToIntFunction holderAt = address -> Optional.ofNullable(byStart.floorEntry(address))
                .map(Map.Entry::getValue)
                .filter(found -> all.get(found).holder().range().contains(address))
                .orElse(-1);
        for (int i = 0; i < all.size(); i++) {
            Accusation accusation = all.get(i);
            int self = i;
            if (names.get(i).isEmpty()) {
                partition.join(
                        i,
                        accusation.referrer() == null
                                ? -1
                                : holderAt.applyAsInt(accusation.referrer().address()));
                partition.join(
                        i,
                        accusation.through() == null
                                ? -1
                                : holderAt.applyAsInt(
                                        accusation.through().range().start()));
            } else if (accusation.isRecord()) {
                // A list has a head and a tail, and either may give a link its name.
                subject.memory().forEachWord(accusation.holder().range(), (_, value) -> {
                    int other = holderAt.applyAsInt(value);
                    boolean isAlike = other >= 0
                            && all.get(other).holder().range().length()
                                    == accusation.holder().range().length();
                    partition.join(self, isAlike ? other : -1);
                });
            }
        }
        // So many pointers in one variable, or in one stripped module, are the elements of an array.
        byVariable.values().stream()
                .filter(held -> held.size() >= Loss.MANY)
                .forEach(held -> held.forEach(each -> partition.join(each, held.getFirst())));
        bySize.values().forEach(records -> joinStrays(records, all, names, partition));
        if (all.size() > 1) {
            joinBySite(all, partition);
        }
        return partition.groups(all);
    }

    /** Containers that one function allocates for two callers are mended, and accepted, one by one. Its records are not. */
    private void joinBySite(List<Accusation> all, Partition partition) {
        Map<Call, Integer> firstByLine = new HashMap<>();
        for (int i : IntStream.range(0, all.size())
                .boxed()
                .sorted(Comparator.comparing(each -> !all.get(each).isDense()))
                .toList()) {
            Ruling ruling = all.get(i).ruling();
            boolean isAtFault = ruling.outcome() == Ruling.Outcome.SUPPORTED
                    && (ruling.count(Target.LOST) > 0 || ruling.isDangling());
            List<Call> site =
                    isAtFault ? subject.sites().of(all.get(i).firstWord().address()) : List.of();
            if (!site.isEmpty()) {
                int first = firstByLine.computeIfAbsent(site.getFirst(), _ -> i);
                if (all.get(i).isDense()) {
                    partition.joinBy(i, site.stream().map(Call::toString).toList());
                } else {
                    partition.join(i, first);
                }
            }
        }
    }

    /** Among many records of one size, one that has no name or a name of its own is one more of the same. */
    private void joinStrays(
            List<Integer> records, List<Accusation> all, List<Optional<String>> names, Partition partition) {
        int largest = Collections.max(records, Comparator.comparingInt(partition::sizeAround));
        for (int record : records) {
            boolean isStray = names.get(record).isEmpty()
                    ? records.size() >= ALIKE_RECORDS
                            || all.get(record).ruling().isByPeers()
                            || areAlikeLocals(all.get(record), all.get(largest))
                    : partition.sizeAround(record) == 1
                            && partition.sizeAround(largest) > 1
                            && isOfType(all.get(record), all.get(largest));
            partition.join(record, isStray ? largest : -1);
        }
    }

    /** Neither a variable nor a site tells them apart. */
    private boolean areAlikeLocals(Accusation one, Accusation other) {
        return Stream.of(one, other)
                        .allMatch(each -> each.referrer() != null
                                && subject.map().is(each.referrer().address(), Area.Use.STACK))
                && Stream.of(one, other)
                                .flatMap(each -> subject
                                        .sites()
                                        .of(each.firstWord().address())
                                        .stream()
                                        .limit(1))
                                .distinct()
                                .count()
                        <= 1;
    }

    private static boolean isOfType(Accusation one, Accusation other) {
        return Stream.of(one, other)
                        .flatMap(each -> each.ruling().typed().stream())
                        .map(typed -> typed.steps().getLast().holderType())
                        .distinct()
                        .count()
                <= 1;
    }

    /** The variable, or the field of alike records, that points to a holder. Open holders are not worth telling apart. */
    private Object ownerOf(Accusation accusation) {
        Word referrer = accusation.referrer();
        if (referrer == null || accusation.ruling().outcome() == Ruling.Outcome.OPEN) {
            return Finding.Owner.NONE;
        }
        Area area = subject.map().at(referrer.address());
        if (area != null && area.use() == Area.Use.MAPPING) {
            return area;
        }
        return referrers.containerOf(referrer.address()).isEmpty() ? referrer : referrers.fieldAt(referrer.address());
    }

    /** Empty if all that is wrong is a word or two that point to free memory. */
    private Optional<Loss> loss(List<Accusation> group) {
        boolean isDangling = Loss.areDangling(group);
        Predicate<HeldWord> isLost = word -> (word.target() == Target.LOST
                        && (word.exact() || group.getFirst().ruling().proof().isProved()))
                || (isDangling && word.isStale());
        Predicate<HeldWord> shown =
                group.stream().flatMap(each -> each.ruling().words().stream()).anyMatch(isLost)
                        ? isLost
                        : word -> word.target() == Target.STACK_HELD
                                && group.getFirst().ruling().proof().isProved();
        Optional<Accusation> best = group.stream()
                .filter(accusation -> accusation.ruling().words().stream().anyMatch(shown))
                .min(Comparator.comparing((Accusation each) -> each.ruling().proof())
                        .thenComparing(each -> each.through() != null)
                        .thenComparingInt(each -> -each.ruling().words().size()));
        return best.map(first -> {
            List<HeldWord> words = first.ruling().words().stream().filter(shown).toList();
            // In frames, the words at either end are the likeliest to be mere copies.
            HeldWord example = words.get(first.holder().fill() == Holder.Fill.FRAMES ? words.size() / 2 : 0);
            List<Accusation> ordered = new ArrayList<>(group);
            Collections.swap(ordered, 0, group.indexOf(first));
            return identities.identify(ordered, example, ways.to(first.holder(), example.word()));
        });
    }
}
