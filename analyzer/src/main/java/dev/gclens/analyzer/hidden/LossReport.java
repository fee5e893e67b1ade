package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.marking.Fingerprints;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Stages;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Confidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Steps;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.TypedWord;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Writes a {@link Loss} as a finding. */
record LossReport(Stages stages, Targets targets, Reach reach, Paths paths) {
    Finding of(Loss loss, boolean onlyPossible) {
        Subject subject = stages.subject();
        Claim claim = loss.exampleClaim != null ? loss.exampleClaim : loss.claims.getFirst();
        Word word = loss.example != null ? loss.example : claim.words().getFirst();
        int cell = targets.cell(word.value());
        boolean unknowable =
                !loss.isDangling && stages.prediction().unknowable().contains(cell);
        boolean proven = claim.evidence().strength() == Evidence.Strength.PROVEN;
        Confidence confidence =
                onlyPossible || unknowable ? Confidence.POSSIBLE : proven ? Confidence.CERTAIN : Confidence.LIKELY;

        Trail trail = trailTo(claim.holder(), word);
        List<Step> path = path(trail, claim);
        String anchor = trail.words().size() == 1 && isOutside(claim.holder())
                ? Names.STACK
                : subject.names().anchor(trail.words().getFirst());
        // Only a variable's name tells two mistakes apart well; without one, the size of what is lost must help.
        boolean isNamed =
                subject.symbols().at(trail.words().getFirst().address()).isPresent();
        String size = isNamed || loss.isDangling ? "" : Names.steadySize(loss.leastSize);
        SourceLocation location = subject.names()
                .location(word)
                .or(() -> subject.names().location(trail.words().getFirst()))
                .orElse(null);
        long[] distinct = loss.isDangling ? distinctTargets(loss) : new long[0];
        Tally stake = loss.isDangling ? new Tally(distinct.length, freedBytes(distinct)) : loss.stake.tally();
        return new Finding(
                loss.isDangling ? Rule.DANGLING_POINTER : Rule.INVISIBLE_POINTER,
                loss.cause,
                confidence == Confidence.POSSIBLE ? Severity.NOTE : Severity.ERROR,
                confidence,
                stake,
                Fingerprints.of(loss.cause, anchor, size),
                headline(loss, stake, confidence),
                message(loss, claim, unknowable),
                Remedies.fix(
                        subject.collector().family(),
                        loss.cause,
                        claim.typed(),
                        location != null && location.file().endsWith(".zig")),
                new Finding.Holder(claim.words().getFirst().address(), holderName(claim, trail), location),
                loss.isDangling ? Arrays.stream(distinct).limit(5).boxed().toList() : loss.stake.examples(),
                path);
    }

    private static String headline(Loss loss, Tally stake, Confidence confidence) {
        boolean one = stake.objects() == 1;
        if (loss.isDangling) {
            return "the program holds " + Quantities.count(stake.objects(), "pointer") + " to "
                    + (one ? "an object" : "objects") + " that the collector has already freed";
        }
        return confidence == Confidence.POSSIBLE
                ? stake + " may be freed while the program still uses " + (one ? "it" : "them")
                : stake + " will be freed while the program still uses " + (one ? "it" : "them");
    }

    private String message(Loss loss, Claim claim, boolean unknowable) {
        long words = loss.claims.stream().mapToLong(each -> each.words().size()).sum();
        StringBuilder message = new StringBuilder(
                words == 1 ? "The only pointer lies " : "The " + Quantities.count(words) + " pointers lie ");
        message.append(Remedies.place(stages.subject().collector().family(), loss.cause))
                .append(
                        loss.claims.size() > 1 && claim.holder().fill() != Holder.Fill.FRAMES
                                ? " (in " + Quantities.count(loss.claims.size(), "place") + "). "
                                : ". ");
        message.append(
                words == 1
                        ? claim.evidence().sentence().replace("Their type", "Its type")
                        : claim.evidence().sentence());
        if (claim.evidence().strength() == Evidence.Strength.PLAUSIBLE && loss.claims.size() > 1) {
            message.append(" All of those places are alike, and all their targets are intact.");
        }
        if (loss.isDangling && claim.holder().fill() == Holder.Fill.STATED) {
            message.append(" A collection has passed over them since.");
        } else if (loss.isDangling) {
            long stale = loss.claims.stream().mapToLong(Claim::stale).sum();
            message.append(
                    " Of the targets, " + Quantities.count(Math.min(stale, words))
                            + " are free or cannot be what was stored, so a collection has passed over them; the others may have been given to new objects since.");
        } else if (loss.lucky > 0) {
            message.append(" For now "
                    + (loss.lucky < loss.stake.tally().objects()
                            ? Quantities.count(loss.lucky) + " of the objects"
                            : "all of it")
                    + " can survive by luck, through a word that is no reference or will soon be overwritten.");
        }
        if (unknowable) {
            message.append(" Code or memory that the snapshot does not show may keep the objects.");
        }
        return message.toString();
    }

    private Trail trailTo(Holder holder, Word word) {
        Word referrer = holder.referrer();
        Trail outside = referrer == null
                ? Trail.of(List.of(word))
                : reach.trail(referrer).then(List.of(word));
        Trail inside = paths.to(outside.words().getFirst());
        List<Word> rest = outside.words().subList(1, outside.words().size());
        return outside.omitted() == 0
                ? inside.then(rest)
                : new Trail(inside.then(rest).words(), inside.words().size() - 1, outside.omitted());
    }

    /** The step at fault is the one into the holder, if the holder is a thing of its own; otherwise the word itself. */
    private List<Step> path(Trail trail, Claim claim) {
        List<Step> steps = new ArrayList<>(Steps.of(stages.subject(), trail));
        Cause cause = claim.holder().cause();
        boolean wholeIsUnseen = isOutside(claim.holder())
                || cause == Cause.FOREIGN_STACK
                || cause == Cause.UNREGISTERED_THREAD
                || cause == Cause.THREAD_LOCAL
                || (cause == Cause.POINTER_FREE_OBJECT
                        && stages.subject()
                                        .heap()
                                        .scanLength(stages.subject()
                                                .heap()
                                                .cellAt(trail.last().address()))
                                == 0);
        int position = steps.size() - 1;
        if (wholeIsUnseen) {
            do {
                position--;
            } while (position > 0
                    && steps.get(position).address() == 0
                    && !steps.get(position).label().contains("→"));
        }
        if (claim.words().size() > 1) {
            Step last = steps.removeLast();
            steps.add(Step.sound(
                    last.address(),
                    allWords(claim, last.label()),
                    last.detail() + ", and " + Quantities.count(claim.words().size() - 1) + " more"));
        }
        Steps.blame(steps, position, Step.Link.UNSEEN, Remedies.remark(cause));
        return steps;
    }

    private String holderName(Claim claim, Trail trail) {
        Names names = stages.subject().names();
        TypedWord typed = claim.typed();
        if (typed != null) {
            return Names.inFile(typed.origin(), allWords(claim, typed.expression()));
        }
        Word word = trail.last();
        boolean isNamed = word.typedBy(stages.subject().types()).isPresent()
                || trail.words().size() == 1
                || stages.subject().placeAt(word.address()).isPresent();
        return isNamed ? names.word(word) : names.memoryAt(word.address()) + ", from " + names.word(nearestName(trail));
    }

    private Word nearestName(Trail trail) {
        return trail.words().reversed().stream()
                .filter(word -> word.typedBy(stages.subject().types()).isPresent())
                .findFirst()
                .orElse(trail.words().getFirst());
    }

    /** Turns the last index in the name of one word, as in {@code items[0]}, into the range of all, as in {@code items[0..1000]}. */
    private String allWords(Claim claim, String one) {
        Optional<String> first =
                claim.words().getFirst().typedBy(stages.subject().types()).map(TypedWord::expression);
        Optional<String> last =
                claim.words().getLast().typedBy(stages.subject().types()).map(TypedWord::expression);
        int open = one.lastIndexOf('[');
        int close = one.indexOf(']', open + 1);
        long from = first.map(LossReport::lastIndex).orElse(-1L);
        long to = last.map(LossReport::lastIndex).orElse(-1L);
        return open < 0 || close < 0 || from < 0 || to <= from
                ? one
                : one.substring(0, open + 1) + from + ".." + (to + 1) + one.substring(close);
    }

    private static long lastIndex(String expression) {
        int open = expression.lastIndexOf('[');
        String index =
                open < 0 ? "" : expression.substring(open + 1, Math.max(open + 1, expression.indexOf(']', open)));
        return !index.isEmpty() && index.length() < 18 && index.chars().allMatch(digit -> digit >= '0' && digit <= '9')
                ? Long.parseLong(index)
                : -1;
    }

    private static boolean isOutside(Holder holder) {
        return holder.cause() == Cause.MMAP || holder.cause() == Cause.MALLOC;
    }

    private static long[] distinctTargets(Loss loss) {
        return loss.claims.stream()
                .flatMap(claim -> claim.words().stream())
                .mapToLong(Word::value)
                .sorted()
                .distinct()
                .toArray();
    }

    /** A script's freed cells are never used again. */
    private long freedBytes(long[] addresses) {
        return stages.subject().declarations().isPresent()
                ? Arrays.stream(addresses).map(targets::size).sum()
                : addresses.length * stride(addresses);
    }

    /** The size that the freed objects had: the least distance between two of them, or else that of the cell there now. */
    private long stride(long[] addresses) {
        long least = Long.MAX_VALUE;
        for (int i = 1; i < addresses.length; i++) {
            least = Math.min(least, addresses[i] - addresses[i - 1]);
        }
        return addresses.length >= Structure.CONTAINER ? least : targets.size(addresses[0]);
    }
}
