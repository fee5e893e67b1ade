package dev.gclens.analyzer.grading;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A finding that one rule decides, before it is graded.
 *
 * @param identity the part of its fingerprint that tells it from others of the same cause
 */
public record Draft(
        Rule rule,
        Cause cause,
        Proof proof,
        String evidence,
        Tally stake,
        String identity,
        String headline,
        String message,
        String fix) {
    /** Blames the word at the end of a trail. */
    public Finding at(Trail trail, String remark, List<Long> examples, Subject subject, Severities severities) {
        Word word = trail.last();
        List<Step> path = new ArrayList<>(Steps.of(subject, trail));
        Steps.blame(path, path.size() - 1, Step.Link.DOUBTFUL, remark);
        Finding.Holder holder = new Finding.Holder(
                word.address(),
                subject.names().word(word),
                subject.names().location(word).orElse(null));
        return with(holder, path, examples, subject, severities);
    }

    public Finding with(
            Finding.Holder holder, List<Step> path, List<Long> examples, Subject subject, Severities severities) {
        return new Finding(
                rule,
                cause,
                severities.of(rule, cause, proof, stake),
                proof.confidence(),
                stake,
                new Fingerprint(Fingerprint.hash(cause, subject.image().program(), identity), Set.of()),
                headline,
                message,
                List.of(new Evidence(evidence, true)),
                fix,
                holder,
                examples.stream().limit(5).toList(),
                path);
    }
}
