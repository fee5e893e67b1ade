package dev.gclens.analyzer.explain;

import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Addresses;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;

/** Searches all of a process's memory for the words that point into one cell, and says the first few in sentences. */
record Referrers(Subject subject, Verdicts verdicts) {
    private static final int MAX_NAMED = 5;

    /** For a cell that is unreachable: each word that points to it, and the rule by which that keeps nothing. */
    List<String> inVain(int cell) {

        List<Word> words = new ArrayList<>();
        long count = find(cell, _ -> true, words);
        if (count == 0) {
            return List.of("No word of the process points to it.");
        }
        List<String> notes = new ArrayList<>();
        for (Word word : words) {
            notes.add(subject.names().word(word) + " (" + Addresses.hex(word.address())
                    + ") points to it, but "
                    + verdicts.rejection(word.address(), word.value()).orElse("it is cleared as a weak link") + ".");
        }
        if (count > words.size()) {
            notes.add("It is the same with " + Quantities.count(count - words.size(), "more word") + ".");
        }
        return notes;
    }

    /** For a word without which nothing would be freed: the other words that keep its target. */
    String besides(long address, int target) {

        List<Word> words = new ArrayList<>();
        long count =
                find(target, slot -> slot != address && verdicts.unscanned(slot).isEmpty(), words);
        List<String> names = words.stream().map(subject.names()::word).toList();
        String more = count > words.size() ? " and " + Quantities.count(count - words.size(), "more word") : "";
        return "Nothing would be freed without it"
                + (count == 0 ? "." : ": its target is also held by " + String.join(", ", names) + more + ".");
    }

    /** Returns how many there are, and adds the first few to {@code first}. */
    private long find(int cell, LongPredicate wanted, List<Word> first) {
        long[] count = {0};
        for (Area area : subject.map().areas()) {
            if (area.use() != Area.Use.COLLECTOR) {
                subject.memory().forEachWordIn(area.range(), subject.heap().range(cell), (slot, value) -> {
                    if (wanted.test(slot) && count[0]++ < MAX_NAMED) {
                        first.add(Word.at(slot, value));
                    }
                });
            }
        }
        return count[0];
    }
}
