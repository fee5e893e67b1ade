package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.Lack;
import dev.gclens.analyzer.grading.Detector;
import dev.gclens.analyzer.result.Decision;
import dev.gclens.analyzer.subject.Word;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the search for invisible and dangling pointers has found, and the rules have made of it.
 *
 * @param chunksInUse the malloc chunks that the program was found to reach
 * @param lacks what could have settled the holders that are open
 */
public record HiddenPointers(List<Loss> losses, List<Decision> decisions, BitSet chunksInUse, Set<Lack> lacks) {
    /** Notes on words that are probably stale are of use only while they are few. */
    private static final int MAX_NOTES = 3;

    /** Reports the mistakes that a rule supports. */
    public Detector supported(LossReport report) {
        return claimed -> report.of(losses.stream().filter(Loss::isSupported).toList(), claimed, Integer.MAX_VALUE);
    }

    /** The fingerprints of the mistakes that have one of these words' values as a holder or as a target. */
    public Set<String> involving(List<Word> words) {
        Set<Long> values = words.stream().map(Word::value).collect(Collectors.toSet());
        return losses.stream()
                .filter(loss -> loss.words().anyMatch(word -> values.contains(word.value()))
                        || loss.accusations().stream()
                                .anyMatch(each ->
                                        values.contains(each.holder().range().start())))
                .map(loss -> loss.fingerprint().value())
                .collect(Collectors.toSet());
    }

    /** Reports the largest of the others. */
    public Detector open(LossReport report) {
        return claimed ->
                report.of(losses.stream().filter(loss -> !loss.isSupported()).toList(), claimed, MAX_NOTES);
    }
}
