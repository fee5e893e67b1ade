package dev.gclens.analyzer.waste;

import dev.gclens.analyzer.grading.Draft;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Range;
import dev.gclens.model.heap.Heap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds large buffers that are kept only by pointers into their middle, each with a short length beside it. */
record Slices(Waste waste) {
    private static final long LEAST_BUFFER = 16 << 10;

    /** A pointer this near the start is to the buffer as a whole. */
    private static final long HEADER = 64;

    /** The slices must cover less than one part in so many. */
    private static final int SMALL = 16;

    private static final class Buffer {
        long covered;
        boolean isWhole;

        @Nullable
        Word slice;
    }

    Optional<Finding> find() {
        Subject subject = waste.subject();
        Heap heap = subject.heap();
        Map<Integer, Buffer> buffers = new LinkedHashMap<>();
        for (int cell = 0; cell < heap.idLimit(); cell += Heap.GROUP_SIZE) {
            if (heap.size(cell) >= LEAST_BUFFER
                    && waste.reachability().trusted().contains(cell)
                    && heap.scanLength(cell) == 0) {
                buffers.put(cell, new Buffer());
            }
        }
        if (!waste.isMuch(buffers.keySet().stream().mapToLong(heap::size).sum())) {
            return Optional.empty();
        }
        waste.forEachScannedWord(
                heap.bounds(),
                (slot, value) -> Optional.ofNullable(buffers.get(heap.cellAt(value)))
                        .ifPresent(buffer -> note(buffer, Word.at(slot, value))));
        buffers.entrySet()
                .removeIf(entry -> entry.getValue().isWhole
                        || entry.getValue().slice == null
                        || SMALL * entry.getValue().covered > heap.size(entry.getKey()));
        Tally stake = new Tally(
                buffers.size(), buffers.keySet().stream().mapToLong(heap::size).sum());
        if (!waste.isMuch(stake.bytes())) {
            return Optional.empty();
        }
        Word slice = Objects.requireNonNull(buffers.values().iterator().next().slice);
        Draft draft = Waste.draft(
                Cause.SLICE,
                stake,
                subject.names().steady(slice),
                Quantities.count(stake.objects(), "buffer") + " (" + Quantities.bytes(stake.bytes())
                        + ") kept only by slices of "
                        + Quantities.bytes(buffers.values().stream()
                                .mapToLong(buffer -> buffer.covered)
                                .sum()) + " in all",
                "Nothing points to the start of these buffers. Each pointer leads into the middle, and the word after it reads as a short length.",
                "copy the part that is needed into an object of its own");
        return Optional.of(draft.at(
                waste.paths().to(slice),
                "this keeps the whole buffer",
                buffers.keySet().stream().map(heap::address).toList(),
                subject,
                waste.severities()));
    }

    private void note(Buffer buffer, Word word) {
        Subject subject = waste.subject();
        Range cell = subject.heap().range(subject.heap().cellAt(word.value()));
        long length = subject.memory().wordOr(word.address() + subject.wordSize(), 0);
        if (word.value() - cell.start() >= HEADER && length > 0 && length <= cell.end() - word.value()) {
            buffer.covered += length;
            buffer.slice = buffer.slice == null ? word : buffer.slice;
        } else {
            buffer.isWhole = true;
        }
    }
}
