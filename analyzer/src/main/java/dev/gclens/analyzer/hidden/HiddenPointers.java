package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Stages;
import dev.gclens.analyzer.marking.Stake;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the invisible and the dangling pointers, marking what they hold so that no other finding claims it. */
public final class HiddenPointers {
    /** This many alike holders are no accident. */
    private static final int MANY = 8;

    /** Notes on words that are probably stale are of use only while they are few. */
    private static final int MAX_NOTES = 3;

    /** Up to {@code MAX_LUCKY} elements that only the stack keeps count as lost, if at least this many others are. */
    private static final int LUCKY_AMONG = 100;

    private static final int MAX_LUCKY = 4;

    private final Stages stages;
    private final Subject subject;
    private final Marker marker;
    private final Paths paths;
    private final Targets targets;
    private final Reach reach;
    private final Search search;
    private final Claims claims;
    private final LossReport report;
    private final CellSet held;
    private final Map<Key, Loss> losses = new LinkedHashMap<>();
    private final Map<Key, List<Claim>> unsure = new LinkedHashMap<>();

    private final Set<Integer> luckyClaimed = new HashSet<>();

    private record Key(Cause cause, String anchor, String variable, boolean statedAndFreed) {}

    /** The {@code marker} has marked all that is properly kept. */
    public HiddenPointers(Stages stages, Marker marker, Paths paths) {
        this.stages = stages;
        this.subject = stages.subject();
        this.marker = marker;
        this.paths = paths;
        this.targets = new Targets(subject, marker.marks());
        this.reach = new Reach(subject);
        this.search = subject.declarations()
                .<Search>map(stated -> new StatedSearch(subject, stated, targets))
                .orElseGet(() -> new HolderSearch(stages, targets, reach));
        this.claims = new Claims(subject, targets, new Structure(subject, targets, reach, paths));
        this.report = new LossReport(stages, targets, reach, paths);
        this.held = subject.heap().noCells();
    }

    /** The findings that are likely or certain, given the objects that the program can reach. */
    public List<Finding> findFirm(CellSet alive) {
        search.readRoots();
        alive.copy().retainAll(stages.survey().telling()).forEach(search::readCell);
        settle(search.finish());
        settle(search.ownerless());
        return findings(losses.values(), false);
    }

    /** The findings that are only possible. Call it after every better finding has claimed its objects. */
    public List<Finding> findPossible() {
        List<Loss> notes = new ArrayList<>();
        unsure.forEach((key, group) -> {
            Loss loss = new Loss(key.cause, new Stake(subject.collector()));
            for (Claim claim : group) {
                if (claim.words().stream()
                        .anyMatch(word -> targets.of(word.value()) == Target.LOST && targets.isExact(word.value()))) {
                    claimTargets(loss, claim);
                }
            }
            marker.drain(loss.stake);
            notes.add(loss);
        });
        notes.sort(Comparator.comparingLong(loss -> -loss.stake.tally().bytes()));
        return findings(notes.subList(0, Math.min(MAX_NOTES, notes.size())), true);
    }

    /** The cells that the firm findings have claimed. */
    public CellSet held() {
        return held;
    }

    /** The malloc chunks that the search has found the program to reach. */
    public BitSet chunksInUse() {
        return reach.liveChunks();
    }

    /** Whether a hidden word points to an object that hangs on a stack word which may be a leftover. */
    public boolean sawUnanchored() {
        return search.sawUnanchored();
    }

    /** What a lost object holds is in use too, and may lead to further holders. */
    private void settle(List<Holder> first) {
        for (List<Holder> holders = first; !holders.isEmpty(); holders = search.finish()) {
            Map<Key, List<Claim>> groups = new LinkedHashMap<>();
            for (Holder holder : holders) {
                claims.of(holder)
                        .ifPresent(claim -> groups.computeIfAbsent(keyOf(claim), key -> new ArrayList<>())
                                .add(claim));
            }
            Longs revived = new Longs();
            groups.entrySet().stream()
                    .sorted(Comparator.comparing(group -> Collections.min(group.getValue().stream()
                            .map(claim -> claim.evidence().strength())
                            .toList())))
                    .forEach(group -> settle(group.getKey(), group.getValue(), revived));
            for (int i = 0; i < revived.size(); i++) {
                search.readCell((int) revived.get(i));
            }
        }
    }

    private void settle(Key key, List<Claim> group, Longs revived) {
        List<Claim> plausible = group.stream()
                .filter(claim -> claim.evidence().strength() == Evidence.Strength.PLAUSIBLE)
                .toList();
        // Where garbage is a leak, the target is an error either way, and a holder explains it better.
        int enough = subject.census().findsLeaks() && key.cause == Cause.POINTER_FREE_OBJECT ? 1 : MANY;
        boolean promoted = plausible.size() >= enough && plausible.stream().allMatch(claim -> claim.stale() == 0);
        boolean manyStale = group.stream()
                        .filter(claim -> claim.evidence().isFirm()
                                && claim.stale() > 0
                                && claim.holder().fill() != Holder.Fill.FRAMES)
                        .count()
                >= MANY;
        group.sort(Comparator.comparing((Claim claim) -> claim.evidence().strength())
                .thenComparingInt(claim -> -claim.words().size()));
        Loss loss = losses.computeIfAbsent(key, absent -> new Loss(key.cause, new Stake(subject.collector())));
        Claim best = group.getFirst();
        for (Claim claim : group) {
            boolean firm = claim.evidence().isFirm()
                    || claim.isLikeProven(best)
                    || (promoted && claim.evidence().strength() == Evidence.Strength.PLAUSIBLE);
            if (!firm) {
                unsure.computeIfAbsent(key, absent -> new ArrayList<>()).add(claim);
            } else if (claim.isDangling() || manyStale || claim.lost() > 0) {
                loss.isDangling |= claim.isDangling() || manyStale;
                claimTargets(loss, claim);
                claimLuckyFew(loss, claim);
            }
        }
        // What a dangling pointer now points to is no longer the program's object, and holds nothing for it.
        marker.drain((cellGroup, cells) -> {
            loss.stake.scanned(cellGroup, cells);
            held.addBits(cellGroup, cells);
            loss.lucky += Long.bitCount(cells & stages.cellsIn(cellGroup, CellState.REACHABLE));
            for (long left = loss.isDangling
                            ? 0
                            : cells & stages.survey().telling().bits(cellGroup);
                    left != 0;
                    left &= left - 1) {
                revived.add(CellSet.lowest(cellGroup, left));
            }
        });
    }

    private void claimTargets(Loss loss, Claim claim) {
        loss.claims.add(claim);
        boolean first = true;
        // In frames, the words at either end are the likeliest to be mere copies.
        int start = claim.holder().fill() == Holder.Fill.FRAMES ? claim.words().size() / 2 : 0;
        for (int i = 0; i < claim.words().size(); i++) {
            Word word = claim.words().get((start + i) % claim.words().size());
            Target target = targets.of(word.value());
            if (loss.example == null && (target == Target.LOST || (loss.isDangling && target == Target.FREE))) {
                loss.example = word;
                loss.exampleClaim = claim;
            }
            if (target == Target.LOST) {
                loss.leastSize = Math.min(loss.leastSize, targets.size(word.value()));
                loss.stake.mark(marker, targets.cell(word.value()));
                if (first) {
                    paths.addLastResort(word, targets.cell(word.value()));
                }
                first = false;
            }
        }
    }

    /** The code that fills a container leaves its last few elements in its frame, where they survive for a while. */
    private void claimLuckyFew(Loss loss, Claim claim) {
        if (claim.lost() < LUCKY_AMONG) {
            return;
        }
        List<Integer> lucky = new ArrayList<>();
        for (Word word : claim.words()) {
            int cell = targets.cell(word.value());
            if (cell >= 0
                    && stages.rooted().contains(cell)
                    && !stages.anchored().contains(cell)
                    && lucky.size() <= MAX_LUCKY) {
                lucky.add(cell);
            }
        }
        for (int cell : lucky.size() <= MAX_LUCKY ? lucky : List.<Integer>of()) {
            if (luckyClaimed.add(cell)) {
                marker.marks().remove(cell);
                loss.stake.mark(marker, cell);
            }
        }
    }

    private Key keyOf(Claim claim) {
        Holder holder = claim.holder();
        Word referrer = holder.referrer();
        boolean isOutside = holder.cause() == Cause.MMAP || holder.cause() == Cause.MALLOC;
        String anchor = referrer == null && isOutside
                ? Names.STACK
                : subject.names()
                        .anchor(reach.origin(referrer == null ? claim.words().getFirst() : referrer));
        // A thread's frames and registers are one mistake, whatever its variables are.
        TypedWord typed = holder.fill() == Holder.Fill.FRAMES ? null : claim.typed();
        return new Key(
                holder.cause(),
                anchor,
                typed == null ? "" : typed.origin().name(),
                holder.fill() == Holder.Fill.STATED && claim.stale() > 0);
    }

    private List<Finding> findings(Collection<Loss> found, boolean possible) {
        List<Finding> findings = new ArrayList<>();
        for (Loss loss : found) {
            if (loss.stake.tally().objects() > 0 || (loss.isDangling && !loss.claims.isEmpty())) {
                findings.add(report.of(loss, possible));
            }
        }
        return findings;
    }
}
