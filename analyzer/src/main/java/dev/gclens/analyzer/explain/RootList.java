package dev.gclens.analyzer.explain;

import dev.gclens.analyzer.lists.Ints;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Labelled;
import dev.gclens.analyzer.result.RootRange;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Mapping;
import dev.gclens.image.Range;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Location;
import dev.gclens.model.mark.References;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Every range that is scanned and every writable one that is not, with what each alone leads to. Each cell takes the
 * number of the first range that reaches it, and changes it at most once, so the work does not grow with their number.
 */
public final class RootList {
    private static final int SHARED = -1;
    private final Reachability reachability;
    private final Subject subject;
    private final References references;
    private final int[] owners;
    private final boolean follows;
    private final List<RootRange> ranges = new ArrayList<>();
    private final Ints stack = new Ints();

    private RootList(Subject subject, Reachability reachability, boolean follows) {
        this.reachability = reachability;
        this.subject = subject;
        this.references = subject.collector().references();
        this.owners = new int[follows ? subject.heap().idLimit() : 0];
        this.follows = follows;
    }

    /** The scanned ones first. */
    public static List<RootRange> of(Subject subject, Reachability reachability) {
        return new RootList(subject, reachability, true).list();
    }

    /** The same ranges with nothing tallied as theirs alone, which spares a pass over the heap. */
    public static List<RootRange> outline(Subject subject, Reachability reachability) {
        return new RootList(subject, reachability, false).list();
    }

    private List<RootRange> list() {
        addScanned();
        addUnscanned();
        return withTallies();
    }

    private void addScanned() {
        Map<String, List<Root>> registers = new LinkedHashMap<>();
        for (Root root : subject.collector().roots()) {
            String thread = root.thread() == null
                    ? ""
                    : subject.names().thread(root.thread().id());
            if (root.register() != null) {
                registers.computeIfAbsent(thread, _ -> new ArrayList<>()).add(root);
            } else if (!root.range().isEmpty()) {
                add(
                        root.range(),
                        Labelled.of(root.kind().name()),
                        thread.isEmpty() ? root.name() : thread,
                        true,
                        List.of(root));
            }
        }
        registers.remove("");
        registers.forEach((thread, roots) -> add(Range.EMPTY, "registers", thread, true, roots));
        CellSet uncollectable = subject.census().uncollectable();
        if (!uncollectable.isEmpty()) {
            String kind = subject.declarations().isPresent() ? "pinned" : "uncollectable";
            ranges.add(new RootRange(0, 0, kind, kind + " objects", true, uncollectable.size(), Tally.NONE));
            uncollectable.forEach(cell -> spread(cell, ranges.size(), CellState.REACHABLE));
        }
    }

    private void addUnscanned() {
        for (Area area : subject.map().areas()) {
            Mapping mapping = subject.memory().mappingAt(area.range().start());
            if (area.use() != Area.Use.HEAP && mapping != null && mapping.writable()) {
                for (Range part : subject.unscannedParts(area.range())) {
                    // The collector's records name every block, and mean none of them as a reference.
                    List<Root> words = area.use() == Area.Use.COLLECTOR
                            ? List.of()
                            : List.of(Root.of(RootKind.UNKNOWN, "", part).eager(true));
                    add(part, Labelled.of(area.use().name()), subject.names().area(area), false, words);
                }
            }
        }
    }

    private void add(Range range, String kind, String name, boolean scanned, List<Root> roots) {
        long[] pointers = {0};
        CellState ownable = scanned ? CellState.REACHABLE : CellState.UNREACHABLE;
        for (Root root : roots) {
            root.forEachWord(subject.memory(), (_, value) -> {
                int cell = Location.cell(subject.collector().pointers().resolve(root, value));
                if (cell >= 0 && subject.census().isAllocated(cell)) {
                    pointers[0]++;
                    spread(cell, ranges.size() + 1, root.certain() ? ownable : CellState.POSSIBLE);
                }
            });
        }
        ranges.add(new RootRange(range.start(), range.end(), kind, name, scanned, pointers[0], Tally.NONE));
    }

    private void spread(int start, int owner, CellState ownable) {
        if (!follows) {
            return;
        }
        for (claim(start, owner, ownable); stack.size() > 0; ) {
            int cell = stack.removeLast();
            for (references.open(cell); references.advance(); ) {
                claim(references.target(), owners[cell], ownable);
            }
        }
    }

    /** A range that is not scanned, or not for certain, can own only what no better one keeps. */
    private void claim(int cell, int owner, CellState ownable) {
        if (owners[cell] == owner
                || owners[cell] == SHARED
                || (ownable != CellState.REACHABLE && reachability.state(cell) != ownable)) {
            return;
        }
        owners[cell] = owners[cell] == 0 ? owner : SHARED;
        stack.add(cell);
    }

    private List<RootRange> withTallies() {
        long[] objects = new long[ranges.size() + 1];
        long[] bytes = new long[objects.length];
        for (int cell = 0; cell < owners.length; cell++) {
            if (owners[cell] > 0 && subject.census().isObject(cell)) {
                objects[owners[cell]]++;
                bytes[owners[cell]] += subject.heap().size(cell);
            }
        }
        List<RootRange> counted = new ArrayList<>();
        for (RootRange range : ranges) {
            Tally alone = new Tally(objects[counted.size() + 1], bytes[counted.size() + 1]);
            counted.add(new RootRange(
                    range.start(), range.end(), range.kind(), range.name(), range.scanned(), range.pointers(), alone));
        }
        return counted;
    }
}
