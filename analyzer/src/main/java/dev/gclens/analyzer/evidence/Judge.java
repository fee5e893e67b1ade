package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.subject.CrashSite;
import dev.gclens.analyzer.subject.Subject;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Combines the rules: what any of them refutes is dropped, and the first that supports the rest decides. */
public final class Judge {
    private static final Evidence CHANCE = new Evidence("chance", false);
    private static final Evidence AMONG_LEFTOVERS = new Evidence("among-leftovers", false);

    /** With this many leftovers refuted in one allocator's memory, some others are bound to escape the rules. */
    private static final int MANY_LEFTOVERS = 16;

    private final Fields fields;
    private final FactFinder finder;
    private final boolean hasFaulted;
    private final Map<Cause, Integer> leftovers = new EnumMap<>(Cause.class);

    /** A million alike holders get one copy of their evidence and their sentence. */
    private final Map<List<Evidence>, List<Evidence>> knownEvidence = new HashMap<>();

    private final Map<String, String> knownSentences = new HashMap<>();

    public Judge(Subject subject, Targets targets, Referrers referrers) {
        this.fields = new Fields(
                subject.image(),
                subject.map(),
                subject.malloc(),
                targets,
                new Texts(subject.image(), subject.malloc()));
        this.finder = new FactFinder(subject, targets, referrers, fields);
        this.hasFaulted = subject.crash().filter(CrashSite::isFault).isPresent();
    }

    /** Empty if it would do no harm to use any of the holder's words. */
    public Optional<Ruling> rule(Holder holder) {
        Facts facts = finder.about(holder);
        Optional<Ruling> ruling = hasFault(facts.words()) ? Optional.of(combine(facts)) : Optional.empty();
        ruling.filter(Ruling::showsLeftover).ifPresent(_ -> leftovers.merge(holder.cause(), 1, Integer::sum));
        return ruling;
    }

    /**
     * For when all holders have been ruled on. Any leftover may lead into much garbage, so among many, what is at stake is
     * no reason to warn. Only a fault is one.
     */
    public Ruling review(Ruling ruling) {
        boolean isLikelyOneMore = ruling.outcome() == Ruling.Outcome.OPEN
                && !hasFaulted
                && leftovers.getOrDefault(ruling.holder().cause(), 0) >= MANY_LEFTOVERS;
        return isLikelyOneMore ? ruling.asGuess(AMONG_LEFTOVERS) : ruling;
    }

    private Ruling combine(Facts facts) {
        Holder holder = facts.holder();
        List<Evidence> evidence = new ArrayList<>();
        Pattern pattern = new Pattern(holder, facts.words(), fields);
        for (Refutation rule : Refutation.values()) {
            Pattern before = pattern;
            boolean applies = facts.use().isEmpty() || rule.holdsAgainstUse();
            List<HeldWord> standing = before.where(word -> !applies || !rule.refutes(facts, before, word));
            if (standing.size() < before.words().size()) {
                evidence.addFirst(new Evidence(rule.label(), false));
                if (!hasFault(standing)) {
                    List<HeldWord> unsettled = before.where(word -> rule.mayYieldToUse(holder, word));
                    return new Ruling(holder, Ruling.Outcome.REFUTED, Proof.GUESS, unsettled, evidence, "");
                }
                pattern = new Pattern(holder, standing, fields);
            }
        }
        for (Support rule : rulesFor(facts)) {
            Support.Backing backing = rule.backs(facts, pattern).orElse(null);
            if (backing != null) {
                evidence.addFirst(new Evidence(rule.label(), true));
                return new Ruling(
                        holder,
                        Ruling.Outcome.SUPPORTED,
                        backing.proof(),
                        backing.words(),
                        knownEvidence.computeIfAbsent(evidence, List::copyOf),
                        knownSentences.computeIfAbsent(backing.sentence(), sentence -> sentence));
            }
        }
        List<HeldWord> open = pattern.where(word -> !word.isAtFault() || !facts.isRare(word));
        if (!hasFault(open)) {
            evidence.addFirst(CHANCE);
            return new Ruling(holder, Ruling.Outcome.CHANCE, Proof.GUESS, pattern.words(), evidence, "");
        }
        return new Ruling(
                holder,
                Ruling.Outcome.OPEN,
                facts.has(Facts.Trait.OWN_MARKING) ? Proof.GUESS : Proof.OPEN,
                open,
                evidence,
                "Such words may as well be left over or mere numbers, and nothing shows whether the program will read them.",
                lacks(facts, pattern));
    }

    private static Set<Support> rulesFor(Facts facts) {
        if (facts.has(Facts.Trait.OWN_MARKING)) {
            return EnumSet.of(Support.FOLLOWED, Support.POINTER_TYPE);
        }
        return facts.has(Facts.Trait.BLANK_SLOTS)
                ? EnumSet.range(Support.FOLLOWED, Support.STATED_LENGTH)
                : EnumSet.allOf(Support.class);
    }

    private static Set<Lack> lacks(Facts facts, Pattern pattern) {
        if (facts.has(Facts.Trait.BLANK_SLOTS)
                && Support.first(EnumSet.allOf(Support.class), facts, pattern).isPresent()) {
            return Set.of(Lack.SLOT_FLAGS);
        }
        return facts.has(Facts.Trait.MAY_BE_FREED) && pattern.isMoreThanChance()
                ? Set.of(Lack.MALLOC_RECORDS)
                : Set.of();
    }

    private static boolean hasFault(List<HeldWord> words) {
        return words.stream().anyMatch(HeldWord::isAtFault);
    }
}
