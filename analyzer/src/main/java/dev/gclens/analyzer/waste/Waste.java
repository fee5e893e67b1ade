package dev.gclens.analyzer.waste;

import dev.gclens.analyzer.grading.Draft;
import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.marking.DeadWrappers;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.HeapFigures;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.model.Vitals;
import dev.gclens.model.finalization.Finalizer;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.Root;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the memory that the program neither uses nor gets back, if that is most of the heap. */
public record Waste(Subject subject, Reachability reachability, HeapFigures heap, Paths paths, Severities severities) {
    private static final long LEAST_BYTES = 16 << 20;

    /** A collection leaves blocks part empty anyway, and the program fills them again. */
    private static final int SPARSE = 4;

    private static final int CLASSES_SHOWN = 3;

    /** The {@code chunksInUse} are those that the program reaches. */
    public List<Finding> find(BitSet chunksInUse) {
        if (reachability.prediction().isBlind()) {
            return List.of();
        }
        Optional<Finding> disabled = collectionDisabled();
        Stream<Optional<Finding>> inHeap = !isMuch(heap.sizeBytes())
                ? Stream.empty()
                : Stream.of(disabled.or(this::fragmentation), new Slices(this).find(), new BlackListing(this).find());
        return Stream.concat(inHeap, Stream.of(awaitingFinalizer(chunksInUse)))
                .flatMap(Optional::stream)
                .toList();
    }

    boolean isMuch(long bytes) {
        return bytes >= LEAST_BYTES && 2 * bytes >= heap.sizeBytes() - heap.unmappedBytes();
    }

    static Draft draft(Cause cause, Tally stake, String identity, String headline, String message, String fix) {
        return new Draft(Rule.WASTE, cause, Proof.LIKELY, "collector-tables", stake, identity, headline, message, fix);
    }

    private Optional<Finding> collectionDisabled() {
        Tally garbage = heap.unreachable();
        if (!isMuch(garbage.bytes()) || !subject.collector().vitals().settings().contains(Vitals.DISABLED)) {
            return Optional.empty();
        }
        return Optional.of(ofWholeHeap(draft(
                Cause.COLLECTION_DISABLED,
                garbage,
                "",
                Quantities.bytes(garbage.bytes()) + " of garbage is not freed, because collection is switched off",
                "GC_dont_gc is set, and only "
                        + Quantities.bytes(heap.reachable().bytes()) + " of the heap is reachable.",
                "take GC_DONT_GC out of the environment, or give each GC_disable its GC_enable")));
    }

    /** Garbage counts as used, since the program has just had a use for that room. */
    private Optional<Finding> fragmentation() {
        Heap cells = subject.heap();
        Map<Long, Occupancy> bySize = new HashMap<>();
        for (int group = 0, end; group < cells.groupCount(); group = end) {
            int first = group * Heap.GROUP_SIZE;
            Occupancy block = Occupancy.NONE;
            for (end = group;
                    end < cells.groupCount()
                            && cells.address(end * Heap.GROUP_SIZE) - cells.address(first) < cells.blockSize();
                    end++) {
                block = block.plus(new Occupancy(
                        Long.bitCount(reachability.cellsIn(end, CellState.REACHABLE)),
                        Long.bitCount(reachability.cellsIn(end, CellState.FREE)),
                        Long.bitCount(cells.cellsIn(end))));
            }
            if (block.live > 0 && SPARSE * (block.all - block.free) < block.all) {
                bySize.merge(cells.size(first), block, Occupancy::plus);
            }
        }
        long free = bySize.entrySet().stream()
                .mapToLong(entry -> entry.getKey() * entry.getValue().free)
                .sum();
        if (!isMuch(free)) {
            return Optional.empty();
        }
        Tally survivors = bySize.entrySet().stream()
                .map(entry -> new Tally(entry.getValue().live, entry.getKey() * entry.getValue().live))
                .reduce(Tally.NONE, Tally::plus);
        String classes = bySize.entrySet().stream()
                .sorted(Comparator.comparingLong(entry -> -entry.getKey() * entry.getValue().free))
                .limit(CLASSES_SHOWN)
                .map(entry -> Quantities.bytes(entry.getKey() * entry.getValue().all) + " of " + entry.getKey()
                        + "-byte cells, " + Math.max(1, 100 * entry.getValue().live / entry.getValue().all) + "% live")
                .collect(Collectors.joining("; "));
        return Optional.of(
                ofWholeHeap(
                        draft(
                                Cause.FRAGMENTATION,
                                new Tally(survivors.objects(), free),
                                "",
                                Quantities.bytes(free) + " of free cells cannot be given back, because " + survivors
                                        + " lie scattered among them",
                                "This is no leak. The collector moves nothing, and a block with one live object serves only that size. Such blocks hold "
                                        + classes + ".",
                                "copy what survives a phase of heavy allocation into new objects, or give long-lived objects a size or kind of their own")));
    }

    private record Occupancy(long live, long free, long all) {
        static final Occupancy NONE = new Occupancy(0, 0, 0);

        Occupancy plus(Occupancy other) {
            return new Occupancy(live + other.live, free + other.free, all + other.all);
        }
    }

    private Optional<Finding> awaitingFinalizer(BitSet chunksInUse) {
        MallocHeap malloc = subject.malloc();
        List<Finalizer> dead = isMuch(malloc.extent().length()) ? DeadWrappers.of(subject, reachability) : List.of();
        BitSet taken = (BitSet) chunksInUse.clone();
        Map<Long, Tally> byFunction = new HashMap<>();
        for (Finalizer finalizer : dead) {
            long bytes = DeadWrappers.take(subject, finalizer, taken);
            byFunction.merge(finalizer.function(), new Tally(Long.signum(bytes), bytes), Tally::plus);
        }
        Tally all = byFunction.values().stream().reduce(Tally.NONE, Tally::plus);
        if (!isMuch(all.bytes())) {
            return Optional.empty();
        }
        long function = Collections.max(
                        byFunction.entrySet(),
                        Comparator.comparingLong(entry -> entry.getValue().bytes()))
                .getKey();
        String name = subject.symbols().describe(function);
        Draft draft = draft(
                Cause.AWAITING_FINALIZER,
                all,
                "",
                Quantities.bytes(all.bytes()) + " of malloc's memory is held only by "
                        + Quantities.count(all.objects(), "dead object") + " whose finalizers have yet to run",
                "The collector counts only its own bytes, so it sees no reason to collect. Most of it waits for " + name
                        + ".",
                "free the memory as soon as its owner is done with it, or report its size with GC_incr_bytes_allocd, or call GC_gcollect after so many bytes");
        return Optional.of(draft.with(
                new Finding.Holder(function, "objects that await " + name, null),
                List.of(),
                dead.stream()
                        .limit(5)
                        .map(each -> subject.heap().address(each.cell()))
                        .toList(),
                subject,
                severities));
    }

    private Finding ofWholeHeap(Draft draft) {
        return draft.with(
                new Finding.Holder(subject.heap().bounds().start(), "the collector's heap", null),
                List.of(),
                List.of(),
                subject,
                severities);
    }

    /** Visits each word of the roots and of the reachable objects that the collector scans. */
    void forEachScannedWord(Range values, Memory.WordVisitor visitor) {
        for (Root root : subject.collector().roots()) {
            if (root.certain() && root.register() == null) {
                subject.memory().forEachWordIn(root.range(), values, visitor);
            }
        }
        reachability.prediction().kept().forEach(cell -> {
            if (subject.heap().scanLength(cell) != 0) {
                subject.memory().forEachWordIn(subject.heap().range(cell), values, visitor);
            }
        });
    }
}
