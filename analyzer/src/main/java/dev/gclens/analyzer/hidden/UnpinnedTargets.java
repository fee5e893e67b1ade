package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.Pattern;
import dev.gclens.analyzer.grading.Detector;
import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Fingerprint;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Steps;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Range;
import dev.gclens.image.manifest.NamedRange;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the live objects that a moving collector may take away from under a pointer in unmanaged memory. */
public record UnpinnedTargets(Subject subject, CellSet alive, Severities severities) implements Detector {
    private static final int EXAMPLES = 5;

    /** One finding for each name of unmanaged memory. */
    @Override
    public Detection detect(CellSet claimed) {
        CellSet unclaimed =
                alive.copy().removeAll(claimed).removeAll(subject.census().uncollectable());
        Map<String, List<Word>> byName = new LinkedHashMap<>();
        for (NamedRange region :
                subject.declarations().orElseThrow().unmanaged().all()) {
            subject.memory().forEachWord(region.range(), (slot, value) -> {
                int cell = subject.heap().cellAt(value);
                if (cell >= 0 && unclaimed.contains(cell) && !subject.isScanned(slot)) {
                    unclaimed.remove(cell);
                    byName.computeIfAbsent(region.name(), _ -> new ArrayList<>())
                            .add(Word.at(slot, value));
                }
            });
        }
        return new Detection(byName.values().stream().map(this::finding).toList(), claimed);
    }

    private Finding finding(List<Word> words) {
        Heap heap = subject.heap();
        List<Range> objects = words.stream()
                .map(word -> heap.range(heap.cellAt(word.value())))
                .toList();
        Tally stake = new Tally(
                objects.size(), objects.stream().mapToLong(Range::length).sum());
        Word first = words.getFirst();
        List<Step> path = new ArrayList<>(Steps.of(subject, Trail.of(List.of(first))));
        Steps.blame(path, path.size() - 1, Step.Link.UNSEEN, "the collector does not update this");
        Proof proof = Pattern.mayBeChance(subject.wordSize(), words.size()) ? Proof.OPEN : Proof.LIKELY;
        return new Finding(
                Rule.INVISIBLE_POINTER,
                Cause.UNPINNED,
                severities.of(Rule.INVISIBLE_POINTER, Cause.UNPINNED, proof, stake),
                proof.confidence(),
                stake,
                Fingerprint.in(
                        subject.image().program(),
                        Cause.UNPINNED,
                        subject.names().anchor(first)),
                stake + " may be moved while unmanaged memory points to " + (words.size() == 1 ? "it" : "them"),
                "Each is reachable and so is kept, but is not pinned. When the collector moves an object, it updates only"
                        + " the references that it knows, and this memory is left with the old address.",
                List.of(new Evidence("stated", true)),
                "pin each object before its address goes into unmanaged memory; if this collector never moves objects, say `\"moving\": false` in the manifest",
                new Finding.Holder(first.address(), subject.names().word(first), null),
                objects.stream().limit(EXAMPLES).map(Range::start).toList(),
                path);
    }
}
