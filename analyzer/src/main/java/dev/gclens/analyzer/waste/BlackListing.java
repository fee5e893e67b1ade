package dev.gclens.analyzer.waste;

import dev.gclens.analyzer.grading.Draft;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.heap.Heap;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds free memory that black-listed pages cut into pieces too small for the program's large objects. */
record BlackListing(Waste waste) {
    /** A few stray words are in every process. */
    private static final int LEAST_WORDS = 16;

    Optional<Finding> find() {
        Subject subject = waste.subject();
        RangeSet listed = subject.collector().territory().blackListed();
        Heap heap = subject.heap();
        long largest = IntStream.range(0, heap.groupCount())
                .mapToLong(group -> heap.size(group * Heap.GROUP_SIZE))
                .max()
                .orElse(0);
        if (listed.ranges().size() < LEAST_WORDS || largest <= heap.blockSize()) {
            return Optional.empty();
        }
        RangeSet taken = new RangeSet(Stream.of(
                        heap.extent(),
                        listed.ranges(),
                        subject.collector().territory().unmapped().ranges())
                .flatMap(List::stream)
                .toList());
        long bytes = listed.length()
                + subject.collector().territory().sections().ranges().stream()
                        .flatMap(section -> taken.gapsIn(section).stream())
                        .filter(piece -> piece.length() < largest
                                && (listed.contains(piece.start() - 1) || listed.contains(piece.end())))
                        .mapToLong(Range::length)
                        .sum();
        if (!waste.isMuch(bytes)) {
            return Optional.empty();
        }
        Map<String, List<Word>> byHolder = new LinkedHashMap<>();
        waste.forEachScannedWord(listed.bounds(), (slot, value) -> {
            if (listed.contains(value)) {
                int cell = heap.cellAt(slot);
                byHolder.computeIfAbsent(
                                cell < 0
                                        ? subject.names().anchor(Word.at(slot, value))
                                        : heap.kind(cell).name() + heap.size(cell),
                                _ -> new ArrayList<>())
                        .add(Word.at(slot, value));
            }
        });
        return byHolder.values().stream()
                .max(Comparator.comparingInt(List::size))
                .filter(words -> words.size() >= LEAST_WORDS)
                .map(words -> finding(words, bytes, largest));
    }

    private Finding finding(List<Word> words, long bytes, long largest) {
        Subject subject = waste.subject();
        Draft draft = Waste.draft(
                Cause.BLACK_LIST,
                new Tally(0, bytes),
                subject.names().steady(words.getFirst()),
                Quantities.bytes(bytes)
                        + " of free memory is of no use for large objects, because stray words point into it",
                "The collector avoids each page that a scanned word points to, and " + Quantities.count(words.size())
                        + " words here do. What lies between those pages is too short for the program's objects of "
                        + Quantities.bytes(largest) + ".",
                "keep these numbers in memory from GC_MALLOC_ATOMIC, or allocate large objects with GC_MALLOC_IGNORE_OFF_PAGE");
        return draft.at(
                waste.paths().to(words.getFirst()), "this black-lists a page", List.of(), subject, waste.severities());
    }
}
