package dev.gclens.analyzer.explain;

import dev.gclens.analyzer.evidence.Ruling;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Says what {@code check} makes of the words that the collector does not see.
 *
 * @param rulings judges all holders, which is worth doing only once
 */
public record Rulings(Subject subject, Supplier<List<Ruling>> rulings) {
    private static final int MAX_SHOWN = 5;

    /** Adds the rules that bore on the holders of the {@code wanted} words, and a sentence for each holder. */
    void explain(Predicate<Word> wanted, Remarks remarks) {
        List<Map.Entry<Word, Ruling>> found = new ArrayList<>();
        rulings.get()
                .forEach(ruling -> ruling.holder().words().stream()
                        .filter(wanted)
                        .findFirst()
                        .ifPresent(word -> found.add(Map.entry(word, ruling))));
        found.sort(Comparator.comparing(entry -> entry.getValue().outcome()));
        for (Map.Entry<Word, Ruling> entry : found.subList(0, Math.min(MAX_SHOWN, found.size()))) {
            Ruling ruling = entry.getValue();
            boolean stands =
                    ruling.words().stream().anyMatch(word -> word.word().equals(entry.getKey()));
            String name = subject.names().word(entry.getKey());
            remarks.evidence().addAll(ruling.evidence());
            remarks.notes()
                    .add(
                            switch (stands ? ruling.outcome() : Ruling.Outcome.REFUTED) {
                                case SUPPORTED ->
                                    name + " counts as a pointer that the program means. " + ruling.sentence();
                                case OPEN -> "No rule decides whether the program means " + name + ".";
                                case CHANCE, REFUTED -> name + " does not count as a pointer that the program means.";
                            });
        }
    }
}
