package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.TypedWord;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the rules make of one holder.
 *
 * @param words those that a rule backs or, if none does, those that nothing refutes; of a refuted holder,
 *     those that use could still show to be pointers
 * @param evidence the rule that decided, if one did, and then those that refuted some words
 * @param sentence why, for the report
 * @param lacks what would have settled an open holder, apart from types
 */
public record Ruling(
        Holder holder,
        Outcome outcome,
        Proof proof,
        List<HeldWord> words,
        List<Evidence> evidence,
        String sentence,
        Set<Lack> lacks) {
    Ruling(
            Holder holder,
            Outcome outcome,
            Proof proof,
            List<HeldWord> words,
            List<Evidence> evidence,
            String sentence) {
        this(holder, outcome, proof, words, evidence, sentence, Set.of());
    }

    public static final Evidence FOLLOWED = new Evidence(Support.FOLLOWED.label(), true);

    /** Whether the program means the words. */
    public enum Outcome {
        SUPPORTED,
        OPEN,
        /** As rare among the holder's peers as leftovers are. Types could still show otherwise. */
        CHANCE,
        REFUTED
    }

    public Ruling ownedBy(@Nullable Word referrer) {
        Holder owned =
                new Holder(holder.cause(), holder.fill(), holder.range(), holder.words(), holder.repeats(), referrer);
        return new Ruling(owned, outcome, proof, words, evidence, sentence, lacks);
    }

    Ruling asGuess(Evidence reason) {
        return new Ruling(
                holder,
                outcome,
                Proof.GUESS,
                words,
                Stream.concat(Stream.of(reason), evidence.stream()).toList(),
                sentence,
                lacks);
    }

    /** Whether it has found a word of an earlier allocation. The allocator's own links are in every heap. */
    boolean showsLeftover() {
        return holder.fill() == Holder.Fill.RECYCLED
                && (outcome == Outcome.REFUTED || outcome == Outcome.CHANCE)
                && !evidence.getFirst().rule().equals(Refutation.ALLOCATOR_LINK.label());
    }

    public long wordCount() {
        return holder.count(words);
    }

    public long count(Target target) {
        return words.stream().filter(word -> word.target() == target).count();
    }

    /** Whether it was many alike records that decided. */
    public boolean isByPeers() {
        return evidence.contains(new Evidence(Support.ALIKE_HOLDERS.label(), true));
    }

    /** Whether it is open because it lies in memory that the program's own marking code reads. */
    public boolean isLeftToOwnMarking() {
        return outcome == Outcome.OPEN && proof == Proof.GUESS;
    }

    public long stale() {
        return words.stream().filter(HeldWord::isStale).count();
    }

    /** One word that points to free memory is as often a pointer that the program is done with. */
    public boolean isDangling() {
        boolean isContainer = words.size() >= Pattern.CONTAINER
                && (holder.fill() != Holder.Fill.FRAMES || 2 * stale() > words.size());
        return outcome == Outcome.SUPPORTED && stale() > 0 && (isContainer || proof == Proof.CERTAIN);
    }

    /** What types say of the first word that is at fault. */
    public Optional<TypedWord> typed() {
        return words.stream()
                .filter(HeldWord::isAtFault)
                .limit(1)
                .flatMap(word -> Stream.ofNullable(word.typed()))
                .findFirst();
    }
}
