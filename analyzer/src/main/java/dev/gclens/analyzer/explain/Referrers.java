package dev.gclens.analyzer.explain;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** Searches all of a process's memory for the words that point into one object. */
public record Referrers(Subject subject, Verdicts verdicts) {
    private static final int MAX_NAMED = 5;
    /** Past the first few, a word is named only if it has a reason of its own. */
    private static final int MAX_JUDGED = 100;

    private static final long SLICE = 8 << 20;

    /** The first words, and how many there are. */
    public record Found(List<Word> first, long count) {}

    /** Registers and memory outside the heap come first, since they are few and tell the most. */
    public static Found into(Subject subject, Range target, LongPredicate wanted, int most) {
        List<Word> words = new ArrayList<>();
        for (ThreadState thread : subject.image().threads()) {
            thread.registers().stream()
                    .filter(register -> target.contains(register.value()))
                    .forEach(register -> words.add(Word.in(thread, register)));
        }
        long count = words.size();
        List<Range> slices = subject.map().areas().stream()
                .filter(area -> area.use() != Area.Use.COLLECTOR)
                .sorted(Comparator.comparing(area -> area.use() == Area.Use.HEAP))
                .flatMap(area -> LongStream.iterate(
                                area.range().start(),
                                start -> start < area.range().end(),
                                start -> start + SLICE)
                        .mapToObj(start -> Range.ofLength(start, SLICE).intersection(area.range())))
                .toList();
        // All cores find the slices that have any, which are few as a rule.
        for (Range slice : slices.parallelStream()
                .filter(each -> subject.memory().hasWordIn(each, target))
                .toList()) {
            Longs slots = new Longs();
            subject.memory().forEachWordIn(slice, target, (slot, _) -> slots.add(slot));
            for (int i = 0; i < slots.size(); i++) {
                if (wanted.test(slots.get(i)) && count++ < most) {
                    words.add(Word.at(slots.get(i), subject.memory().word(slots.get(i))));
                }
            }
        }
        return new Found(words, count);
    }

    /** For a cell that is unreachable: the words that point to it, and the rule by which each keeps nothing. */
    List<String> inVain(int cell) {
        Found found = into(subject, subject.heap().range(cell), _ -> true, MAX_JUDGED);
        if (found.count == 0) {
            return List.of("No word of the process points to it.");
        }
        List<String> notes = new ArrayList<>();
        Set<String> reasons = new HashSet<>();
        for (Word word : found.first) {
            String reason = verdicts.rejection(word.address(), word.value()).orElse("it is cleared as a weak link");
            if (reasons.add(reason) || notes.size() < MAX_NAMED) {
                notes.add(subject.names().word(word) + " (" + Addresses.hex(word.address()) + ") points to it, but "
                        + reason + ".");
            }
        }
        if (found.count > notes.size()) {
            notes.add("It is the same with " + Quantities.count(found.count - notes.size(), "more word") + ".");
        }
        return notes;
    }

    /** For a word without which nothing would be freed: the other words that keep its target. */
    String besides(long address, int target) {
        Found found = into(
                subject,
                subject.heap().range(target),
                slot -> slot != address && verdicts.unscanned(slot).isEmpty(),
                MAX_NAMED);
        List<Word> words = found.first;
        long count = found.count;
        List<String> names = words.stream().map(subject.names()::word).toList();
        String more = count > words.size() ? " and " + Quantities.count(count - words.size(), "more word") : "";
        return "Nothing would be freed without it"
                + (count == 0 ? "." : ": its target is also held by " + String.join(", ", names) + more + ".");
    }
}
