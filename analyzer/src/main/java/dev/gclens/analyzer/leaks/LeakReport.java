package dev.gclens.analyzer.leaks;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.marking.ObjectsAtStake;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Fingerprint;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Addresses;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.mark.Marker;
import dev.gclens.model.mark.References;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lets leaked structures claim their objects, and writes them as findings. */
record LeakReport(Subject subject, Marker marker, Severities severities) {
    /** No word of the process points to it, by the most lenient reading. */
    static final Evidence UNMENTIONED = new Evidence("unmentioned", true);

    /** The collector's own tables show it. */
    static final Evidence TABLES = new Evidence("collector-tables", true);

    private static final int HEADS_SHOWN = 3;

    /**
     * What to say of one leak.
     *
     * @param kind the steady part of the fingerprint, such as a finalizer's symbol
     * @param fate completes "1,000 objects ..."
     */
    record Wording(
            Cause cause,
            Proof proof,
            List<Evidence> evidence,
            String kind,
            String holder,
            String fate,
            String message,
            String fix) {}

    /** Empty if other findings have claimed it all. Without a {@code path}, the largest heads are shown. */
    Optional<Finding> claim(Longs heads, Wording wording, List<Step> path) {
        ObjectsAtStake stake = new ObjectsAtStake(subject.collector());
        List<Map.Entry<Integer, Tally>> largest = new ArrayList<>();
        int count = 0;
        for (int i = 0; i < heads.size(); i++) {
            Tally before = stake.tally();
            if (stake.mark(marker, (int) heads.get(i))) {
                marker.drain(stake);
                count++;
                largest.add(Map.entry(
                        (int) heads.get(i),
                        new Tally(
                                stake.tally().objects() - before.objects(),
                                stake.tally().bytes() - before.bytes())));
                largest.sort(Comparator.comparingLong(head -> -head.getValue().bytes()));
                largest.subList(Math.min(HEADS_SHOWN, largest.size()), largest.size())
                        .clear();
            }
        }
        if (stake.tally().objects() == 0) {
            return Optional.empty();
        }
        int first = largest.getFirst().getKey();
        long address = subject.heap().address(first);
        Tally hanging = largest.getFirst().getValue();
        String below = hanging.objects() > 1 ? ", the head of " + hanging : "";
        List<Step> steps = !path.isEmpty()
                ? path
                : List.of(
                        Step.sound(0, wording.holder, Quantities.count(count, "head")),
                        Step.sound(
                                address,
                                (count > 1 ? "largest: " : "") + Addresses.hex(address),
                                subject.names().object(first) + below));
        return Optional.of(new Finding(
                Rule.LEAK,
                wording.cause,
                severities.of(Rule.LEAK, wording.cause, wording.proof, stake.tally()),
                wording.proof.confidence(),
                stake.tally(),
                Fingerprint.in(subject.image().program(), wording.cause, wording.kind),
                stake.tally() + " " + wording.fate,
                wording.message,
                wording.evidence,
                wording.fix,
                new Finding.Holder(
                        address, wording.holder, subject.names().site(first).orElse(null)),
                largest.stream()
                        .map(head -> subject.heap().address(head.getKey()))
                        .toList(),
                steps));
    }

    /** The cells in an order that puts first those that no other of them refers to. */
    Longs headsFirst(CellSet cells, CellSet among) {
        CellSet referred = subject.heap().noCells();
        References references = subject.collector().references();
        among.forEach(cell -> {
            for (references.open(cell); references.advance(); ) {
                if (references.target() != cell) {
                    referred.add(references.target());
                }
            }
        });
        Longs ordered = new Longs();
        cells.copy().removeAll(referred).forEach(ordered::add);
        cells.copy().retainAll(referred).forEach(ordered::add);
        return ordered;
    }
}
