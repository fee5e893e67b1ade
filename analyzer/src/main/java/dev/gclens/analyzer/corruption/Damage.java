package dev.gclens.analyzer.corruption;

import dev.gclens.analyzer.grading.Draft;
import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Addresses;
import dev.gclens.model.CellNames;
import dev.gclens.model.Vitals;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds overwritten end marks and broken free lists. */
public record Damage(Subject subject, Severities severities) {
    public List<Finding> find() {
        List<Finding> findings = new ArrayList<>(overruns());
        // In a collection the lists are being dropped and rebuilt.
        List<Integer> badLinks = subject.census().frees().badLinks().stream()
                .filter(cell -> subject.collector().vitals().phase() == Vitals.Phase.IDLE
                        && (subject.image().fatalSignal() != null
                                || !subject.calls().isInHand(cell)))
                .toList();
        if (!badLinks.isEmpty()) {
            findings.add(brokenLists(badLinks));
        }
        return findings;
    }

    private List<Finding> overruns() {
        Heap heap = subject.heap();
        CellNames names = subject.collector().names();
        IntUnaryOperator firstObject = group -> {
            long objects = subject.census().objectsAmong(group, heap.cellsIn(group));
            return objects == 0 ? -1 : CellSet.lowest(group, objects);
        };
        // Most programs have no debug headers, and are spared a look at each object.
        if (IntStream.range(0, heap.groupCount())
                .map(firstObject)
                .noneMatch(cell -> cell >= 0 && names.headerSize(cell) > 0)) {
            return List.of();
        }
        Map<Optional<SourceLocation>, List<Integer>> bySite = new LinkedHashMap<>();
        heap.allCells().forEach(cell -> {
            if (subject.census().isObject(cell)
                    && names.isOverrun(cell)
                    && !subject.calls().isInHand(cell)) {
                bySite.computeIfAbsent(subject.names().site(cell), _ -> new ArrayList<>())
                        .add(cell);
            }
        });
        return bySite.entrySet().stream()
                .map(entry -> overrun(entry.getKey(), entry.getValue()))
                .toList();
    }

    private Finding overrun(Optional<SourceLocation> site, List<Integer> cells) {
        String origin = site.map(line -> "allocated at " + line).orElse("with debug headers");
        Tally stake = tally(cells);
        Draft draft = new Draft(
                Rule.HEAP_CORRUPTION,
                Cause.OVERRUN,
                Proof.CERTAIN,
                "end-mark",
                stake,
                site.map(SourceLocation::fileName).orElse("") + " "
                        + Names.steadySize(subject.heap().size(cells.getFirst())),
                stake + " " + origin
                        + (cells.size() == 1 ? " was written past its end" : " were written past their ends"),
                "GC_DEBUG puts a mark just after the bytes that were asked for, and that mark is overwritten.",
                "allocate room for all that is stored there, such as a closing null or a last element");
        return blaming(cells, draft, "objects " + origin, site.orElse(null));
    }

    private Finding brokenLists(List<Integer> cells) {
        int cell = cells.getFirst();
        int before = subject.heap().cellAt(subject.heap().address(cell) - 1);
        boolean wasFreed = subject.census().frees().cells().contains(cell);
        String suspect = wasFreed
                ? " The program gave that cell to GC_free or GC_realloc, and may have used it since."
                : before >= 0 && subject.census().isObject(before)
                        ? " The object just before it, at "
                                + Addresses.hex(subject.heap().address(before)) + " ("
                                + subject.names().object(before) + "), may have been written past its end."
                        : " The program may have written through a pointer to an object that the collector had freed.";
        Draft draft = new Draft(
                Rule.HEAP_CORRUPTION,
                Cause.FREE_LIST,
                Proof.CERTAIN,
                "collector-tables",
                tally(cells),
                "",
                "the program has written into " + Quantities.count(cells.size(), "free cell")
                        + ", and a later allocation will crash or hand out memory that is in use",
                "The first word of a free cell links it to the next, and that of the one at "
                        + Addresses.hex(subject.heap().address(cell)) + " leads to no cell of its size." + suspect,
                "build with -DGC_DEBUG, which names an object that is overrun, or set a watchpoint on that word in a debugger");
        return blaming(cells, draft, "the free list of " + subject.heap().size(cell) + "-byte cells", null);
    }

    private Finding blaming(List<Integer> cells, Draft draft, String name, @Nullable SourceLocation location) {
        List<Long> addresses = cells.stream().map(subject.heap()::address).toList();
        return draft.with(
                new Finding.Holder(addresses.getFirst(), name, location), List.of(), addresses, subject, severities);
    }

    private Tally tally(List<Integer> cells) {
        return new Tally(
                cells.size(), cells.stream().mapToLong(subject.heap()::size).sum());
    }
}
