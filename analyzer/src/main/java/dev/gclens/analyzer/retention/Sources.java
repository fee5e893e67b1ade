package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.marking.Doubts;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.retention.Source.Standing;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.model.Census;
import dev.gclens.model.Collector;
import dev.gclens.model.finalization.Finalizer;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Location;
import dev.gclens.model.mark.Marker;
import dev.gclens.model.mark.References;
import dev.gclens.model.roots.Root;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gathers all that the collector starts from, so that every kept cell is reached from some {@link Source}. */
final class Sources {
    static final Source COLLECTOR = new Source("the collector's records", Standing.COLLECTOR, true);
    private static final Source UNCOLLECTABLE = new Source("uncollectable objects", Standing.UNCOLLECTABLE, true);
    private static final Source PINNED = new Source("pinned objects", Standing.UNCOLLECTABLE, true);
    private static final Source FINALIZATION = new Source("awaiting finalization", Standing.FINALIZATION, true);

    private final Subject subject;
    private final Doubts doubts;
    private final Collector collector;
    private final CellSet kept;
    private final CellSet credited;
    private final Map<Source, Longs> targets = new LinkedHashMap<>();

    private Sources(Subject subject, Reachability reachability, Doubts doubts, CellSet credited) {
        this.credited = credited;
        this.subject = subject;
        this.doubts = doubts;
        this.collector = subject.collector();
        this.kept = reachability.prediction().kept();
    }

    /**
     * Each source with the cells that it refers to, the best standing first.
     *
     * @param credited cells that global roots reach, to which no other root's word is to count
     */
    static List<Map.Entry<Source, Longs>> of(
            Subject subject, Reachability reachability, Doubts doubts, CellSet credited) {
        Sources sources = new Sources(subject, reachability, doubts, credited);
        sources.collector.roots().stream().filter(Root::certain).forEach(sources::addWords);
        sources.addCells();
        if (!sources.collector.finalization().registered().isEmpty()) {
            sources.addFinalization();
        }
        return sources.targets.entrySet().stream()
                .sorted(Comparator.comparing(entry -> entry.getKey().standing()))
                .toList();
    }

    private void addWords(Root root) {
        Longs words = new Longs();
        root.forEachWord(collector.memory(), (slot, value) -> {
            if (collector.pointers().resolve(root, value) >= 0) {
                words.add(slot);
                words.add(value);
            }
        });
        SourceNames names = new SourceNames(subject, root, words.size() / 2);
        for (int i = 0; i < words.size(); i += 2) {
            Word word = Word.of(root, words.get(i), words.get(i + 1));
            long target = collector.pointers().resolve(root, word.value());
            Source source = names.of(word);
            boolean doubtful = doubts.of(root, word.address(), target) != null;
            if ((root.isGlobal() && !doubtful) || !credited.contains(Location.cell(target))) {
                add(doubtful ? new Source(source.name(), Standing.DOUBTFUL, true) : source, Location.cell(target));
            }
        }
    }

    private void addCells() {
        Census census = collector.census();
        Source own = subject.declarations().isPresent() ? PINNED : UNCOLLECTABLE;
        census.uncollectable().forEach(cell -> add(census.isObject(cell) ? own : COLLECTOR, cell));
        census.internal().forEach(cell -> add(COLLECTOR, cell));
        References references = collector.references();
        census.alwaysScanned().forEach(cell -> {
            for (references.open(cell); references.advance(); ) {
                add(COLLECTOR, references.target());
            }
        });
    }

    /** A finalizer keeps only what nothing else does, so it must not count as one more referrer of a live object. */
    private void addFinalization() {
        Marker marker = collector.marker();
        marker.marks().addAll(collector.heap().allCells().removeAll(kept));
        for (Longs cells : targets.values()) {
            for (int i = 0; i < cells.size(); i++) {
                marker.mark((int) cells.get(i));
            }
        }
        marker.drain();
        for (Finalizer finalizer : collector.finalization().registered()) {
            if (!marker.marks().contains(finalizer.cell())) {
                add(FINALIZATION, finalizer.cell());
                marker.mark(finalizer.cell());
            }
        }
        marker.drain();
        // Some orderings scan words that a layout leaves out.
        kept.copy().removeAll(marker.marks()).forEach(cell -> add(FINALIZATION, cell));
    }

    private void add(Source source, int cell) {
        if (kept.contains(cell)) {
            targets.computeIfAbsent(source, _ -> new Longs()).add(cell);
        }
    }
}
