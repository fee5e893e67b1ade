package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.HeldWord;
import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.evidence.Pattern;
import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.evidence.Targets;
import dev.gclens.analyzer.grading.Detector;
import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.marking.ObjectsAtStake;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Site;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.AllocationSites;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out what is at stake in each {@link Loss}, and writes it as a finding. */
public final class LossReport {
    /** The code that fills a container leaves its last few elements in its frame, where they survive for a while. */
    private static final int LOST_PER_LUCKY = 25;

    private static final int MAX_LUCKY = 4;
    private static final long FAKE_FRAME_MARK = 0x41B5_8AB3;
    private static final int EXAMPLES = 5;
    private static final int REMEMBERED_WORDS = 1024;

    private final Subject subject;
    private final Reachability reachability;
    private final Severities severities;
    private final Targets targets;

    public LossReport(Subject subject, Reachability reachability, Severities severities) {
        this.subject = subject;
        this.reachability = reachability;
        this.severities = severities;
        this.targets = new Targets(subject.collector(), reachability);
    }

    /** Each loss claims its objects. Only the {@code most} largest are reported. */
    Detector.Detection of(List<Loss> losses, CellSet claimed, int most) {
        CellSet taken = claimed.copy();
        Marker marker =
                subject.collector().markerAfter(reachability.presumed().copy().addAll(claimed));
        Marker withoutStacks =
                subject.collector().markerAfter(reachability.anchored().copy().addAll(claimed));
        List<Map.Entry<Loss, ObjectsAtStake>> stakes = new ArrayList<>();
        for (Loss loss : ownersFirst(losses, marker.fork())) {
            ObjectsAtStake stake = loss.example().target() == Target.STACK_HELD && !loss.isDangling()
                    ? claim(loss, Target.STACK_HELD, withoutStacks, taken)
                    : claim(loss, Target.LOST, marker, taken);
            if (stake.tally().objects() > 0 || loss.isDangling()) {
                stakes.add(Map.entry(loss, stake));
            }
        }
        stakes.sort(Comparator.comparingLong(stake -> -stake.getValue().tally().bytes()));
        return new Detector.Detection(
                stakes.stream()
                        .limit(most)
                        .map(stake -> finding(stake.getKey(), stake.getValue()))
                        .toList(),
                taken);
    }

    /** A holder that only points into what another has lost is sound once that one is mended, so it claims last. */
    private List<Loss> ownersFirst(List<Loss> losses, Marker children) {
        if (losses.size() > 1) {
            losses.stream()
                    .flatMap(Loss::words)
                    .filter(word -> word.target() == Target.LOST)
                    .mapToInt(word -> targets.cell(word.value()))
                    .distinct()
                    .forEach(children::markContents);
            children.drain();
        }
        Map<Boolean, List<Loss>> byOwning = losses.stream()
                .sorted(Comparator.comparing((Loss loss) -> loss.ruling().proof())
                        .thenComparingInt(loss -> -loss.accusations().size()))
                .collect(Collectors.partitioningBy(loss -> loss.words()
                        .anyMatch(word -> word.target() == Target.LOST
                                && !children.marks().contains(targets.cell(word.value())))));
        return Stream.of(true, false)
                .flatMap(owns -> byOwning.getOrDefault(owns, List.of()).stream())
                .toList();
    }

    private ObjectsAtStake claim(Loss loss, Target target, Marker marker, CellSet taken) {
        ObjectsAtStake stake = new ObjectsAtStake(subject.collector());
        stake.mark(
                marker,
                loss.example().target() == target ? targets.cell(loss.example().value()) : -1);
        loss.words()
                .filter(word -> word.target() == target)
                .forEach(word -> stake.mark(marker, targets.cell(word.value())));
        List<HeldWord> lucky = loss.words()
                .filter(word -> word.target() == Target.STACK_HELD)
                .limit(MAX_LUCKY + 1)
                .toList();
        if (loss.isSupported()
                && lucky.size() <= MAX_LUCKY
                && loss.words().count() > (long) MAX_LUCKY * LOST_PER_LUCKY) {
            lucky.stream()
                    .map(word -> targets.cell(word.value()))
                    .distinct()
                    .filter(cell -> !taken.contains(cell))
                    .forEach(cell -> {
                        marker.marks().remove(cell);
                        stake.mark(marker, cell);
                    });
        }
        marker.drain((group, cells) -> {
            stake.scanned(group, cells);
            stake.noteKept(group, cells & reachability.cellsIn(group, CellState.REACHABLE));
            taken.addBits(group, cells);
        });
        return stake;
    }

    private Finding finding(Loss loss, ObjectsAtStake stake) {
        boolean isDangling = loss.isDangling();
        boolean isMasked = !isDangling && loss.example().target() == Target.STACK_HELD;
        boolean isUnknowable = reachability.prediction().hasUnknownCode();
        Proof proof = isMasked || isUnknowable ? Proof.GUESS : loss.ruling().proof();
        Rule rule = isDangling ? Rule.DANGLING_POINTER : Rule.INVISIBLE_POINTER;
        long[] distinct = isDangling
                ? loss.words().mapToLong(HeldWord::value).sorted().distinct().toArray()
                : new long[0];
        Tally tally = isDangling ? new Tally(distinct.length, freedBytes(distinct)) : stake.tally();
        LossPath path = new LossPath(subject, loss);
        SourceLocation location = path.location().orElse(null);
        String luck = isMasked
                ? " Apart from these, only a stack word or register keeps the objects. That is sound if it is a live variable, and luck if it is a leftover; the debug information, if any, does not say which."
                : luck(stake);
        Finding finding = new Finding(
                rule,
                loss.cause(),
                severities.of(rule, loss.cause(), proof, tally),
                proof.confidence(),
                tally,
                loss.fingerprint(),
                isMasked
                        ? tally + " may survive only through a leftover on the stack"
                        : headline(isDangling, tally, proof),
                place(loss)
                        + loss.ruling().sentence()
                        + (isDangling ? staleness(loss) : descendants(loss, tally) + luck)
                        + (isUnknowable ? " Code that the snapshot does not show may keep the objects." : ""),
                loss.accusations().stream()
                        .flatMap(accusation -> accusation.ruling().evidence().stream())
                        .distinct()
                        .toList(),
                isOnFakeStack(loss)
                        ? Remedies.FAKE_STACK
                        : Remedies.fix(
                                subject.collector().family(),
                                loss.cause(),
                                loss.ruling().typed().orElse(null),
                                location != null && location.file().endsWith(".zig")),
                new Finding.Holder(
                        loss.accusations().getFirst().firstWord().address(),
                        path.holderName(),
                        location,
                        loss.owner(),
                        firstWords(loss)),
                isDangling ? Arrays.stream(distinct).limit(EXAMPLES).boxed().toList() : stake.examples(),
                path.steps());
        return finding.severity() == Severity.NOTE || !subject.sites().wereRecorded()
                ? finding
                : finding.withSites(sites(loss));
    }

    /** Only some allocations were seen, so all the holders and all their targets are tried. */
    private List<Site> sites(Loss loss) {
        AllocationSites sites = subject.sites();
        return Stream.of(
                        new Site(
                                Site.Role.HOLDER,
                                sites.commonest(loss.accusations().stream()
                                        .mapToLong(each -> each.firstWord().address()))),
                        new Site(
                                Site.Role.OBJECT,
                                sites.commonest(loss.words()
                                        .filter(word -> word.target() == Target.LOST)
                                        .mapToLong(HeldWord::value))))
                .filter(Site::isKnown)
                .toList();
    }

    /** AddressSanitizer begins each of its frames with a mark, at a multiple of the frame's size. */
    private boolean isOnFakeStack(Loss loss) {
        long word = loss.example().address();
        return subject.map().is(word, Area.Use.MAPPING)
                && IntStream.rangeClosed(6, 16)
                        .anyMatch(bits -> subject.memory().wordOr(word & -(1L << bits), 0) == FAKE_FRAME_MARK);
    }

    private static Map<Long, Long> firstWords(Loss loss) {
        Map<Long, Long> words = new HashMap<>();
        loss.accusations().stream()
                .limit(REMEMBERED_WORDS)
                .map(Accusation::firstWord)
                .forEach(word -> words.put(word.address(), word.value()));
        return words;
    }

    private static String headline(boolean isDangling, Tally stake, Proof proof) {
        boolean one = stake.objects() == 1;
        if (isDangling) {
            return "the program " + (proof.isProved() ? "holds " : "may hold ")
                    + Quantities.count(stake.objects(), "pointer") + " to " + (one ? "an object" : "objects")
                    + " that the collector has already freed";
        }
        return stake + (proof.isProved() ? " will" : " may") + " be freed while the program still uses "
                + (one ? "it" : "them");
    }

    private String place(Loss loss) {
        long words = loss.accusations().stream()
                .mapToLong(each -> each.ruling().wordCount())
                .sum();
        boolean isScattered =
                loss.accusations().size() > 1 && loss.ruling().holder().fill() != Holder.Fill.FRAMES;
        return (words == 1 ? "The only pointer lies " : "The " + Quantities.count(words) + " pointers lie ")
                + Remedies.place(subject.collector().family(), loss.cause())
                + (isScattered ? " (in " + Quantities.count(loss.accusations().size(), "place") + "). " : ". ");
    }

    private String descendants(Loss loss, Tally stake) {
        CellSet direct = subject.heap().noCells();
        loss.words()
                .mapToInt(word -> targets.cell(word.value()))
                .filter(cell -> cell >= 0)
                .forEach(direct::add);
        long others = stake.objects() - direct.size();
        return others <= 0
                ? ""
                : " The other " + (others == 1 ? "object hangs" : Quantities.count(others) + " objects hang")
                        + " from what " + (direct.size() == 1 ? "that points" : "these point") + " to.";
    }

    private static String staleness(Loss loss) {
        long stale = loss.words().filter(HeldWord::isStale).count();
        return " A collection has passed over " + Quantities.count(stale, "target")
                + ", now free or not what was stored."
                + (stale < loss.words().count()
                        ? " The others may have been given to new objects since, or be freed next."
                        : "");
    }

    private static String luck(ObjectsAtStake stake) {
        return stake.kept() == 0
                ? ""
                : " For now "
                        + (stake.kept() < stake.tally().objects()
                                ? Quantities.count(stake.kept()) + " of the objects"
                                : "all of it")
                        + " can survive by luck, through a word that is no reference or will soon be overwritten.";
    }

    /** A script's freed cells are never used again. */
    private long freedBytes(long[] addresses) {
        return subject.declarations().isPresent()
                ? Arrays.stream(addresses).map(targets::size).sum()
                : addresses.length * stride(addresses);
    }

    /** The size that the freed objects had: the least distance between two of them, or else that of the cell there now. */
    private long stride(long[] addresses) {
        long least = Long.MAX_VALUE;
        for (int i = 1; i < addresses.length; i++) {
            least = Math.min(least, addresses[i] - addresses[i - 1]);
        }
        return addresses.length >= Pattern.CONTAINER ? least : targets.size(addresses[0]);
    }
}
