package dev.gclens.analyzer.check;

import dev.gclens.analyzer.evidence.Ruling;
import dev.gclens.analyzer.hidden.HiddenPointers;
import dev.gclens.analyzer.hidden.Inquiry;
import dev.gclens.analyzer.marking.Doubts;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.marking.Survey;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.HeapFigures;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Progress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The stages by which one snapshot is checked. Each is run once, when it is first needed. */
public final class Examination {
    private final Subject subject;
    private final Findings.Policy policy;
    private final boolean readsTypes;
    private final Progress progress;
    private @Nullable Marked marked;
    private @Nullable Findings findings;
    private @Nullable List<Ruling> rulings;

    private record Marked(Survey survey, Doubts doubts, Reachability reachability, HeapFigures heap) {}

    public Examination(Subject subject, Findings.Policy policy, boolean readsTypes, Progress progress) {
        this.readsTypes = readsTypes;
        this.subject = subject;
        this.policy = policy;
        this.progress = progress;
    }

    public Subject subject() {
        return subject;
    }

    public Doubts doubts() {
        return marked().doubts;
    }

    public Reachability reachability() {
        return marked().reachability;
    }

    public long reachableBytes() {
        return marked().heap.reachable().bytes();
    }

    /** Judges all holders anew, and tells the listener of each ruling. */
    public HiddenPointers inquire(Paths paths, Consumer<Ruling> listener) {
        return new Inquiry(subject, marked().survey, doubts(), reachability(), paths).run(listener);
    }

    /** The ruling on every holder. */
    public List<Ruling> rulings() {
        if (rulings == null) {
            rulings = new ArrayList<>();
            inquire(new Paths(subject, doubts()), rulings::add);
        }
        return rulings;
    }

    public Findings findings() {
        return findings == null ? find(_ -> {}) : findings;
    }

    /** The listener hears of each ruling, unless the findings are known already. */
    public CheckResult check(Consumer<Ruling> listener) {
        Findings found = findings == null ? find(listener) : findings;
        boolean hasNamesToShow = found.worstFirst().stream().anyMatch(finding -> finding.severity() != Severity.NOTE);
        return new CheckResult(
                subject.image().program(),
                subject.image().architecture().label(),
                Figures.crash(subject, reachability(), found.diagnosis()),
                Figures.collector(reachability()),
                marked().heap,
                found.worstFirst(),
                found.decisions(),
                Limits.of(subject, reachability().prediction(), hasNamesToShow && readsTypes, found.lacks()));
    }

    Survey survey() {
        return marked().survey;
    }

    private Findings find(Consumer<Ruling> listener) {
        HeapFigures heap = marked().heap;
        progress.update("looking for hidden pointers", 0, 0);
        findings = Findings.of(this, policy, heap, listener);
        return findings;
    }

    private Marked marked() {
        if (marked == null) {
            progress.update("reading the heap", 0, 0);
            Survey survey = new Survey(subject);
            Doubts doubts = new Doubts(subject, survey);
            progress.update("marking", 0, 0);
            Reachability reachability = Reachability.of(subject, doubts);
            marked = new Marked(survey, doubts, reachability, Figures.heap(reachability));
        }
        return marked;
    }
}
