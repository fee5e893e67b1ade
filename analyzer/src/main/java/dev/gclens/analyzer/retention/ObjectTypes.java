package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.types.CellTypes;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.CellNames;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Kind;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The type of every object: by a runtime's tag, else debug information, else a vtable, else an allocation site. */
public final class ObjectTypes {
    private final Reachability reachability;
    private final Subject subject;
    private final Heap heap;
    private final CellTypes types;
    private final Range moduleBounds;
    private final RangeSet modules;
    private final Map<Long, String> classes = new HashMap<>();

    /** By group: what to call its cells of no known type. Equal names are one string. */
    private final String[] shapes;

    private @Nullable List<Analysis.HistogramRow> rows;

    public ObjectTypes(Subject subject, Reachability reachability) {
        this.reachability = reachability;
        this.subject = subject;
        this.heap = subject.heap();
        this.types = subject.types().typeCells(heap.idLimit(), heap::cellAt);
        this.modules = new RangeSet(subject.image().modules().stream()
                .flatMap(module -> module.segments().stream())
                .map(LoadedModule.Segment::range)
                .toList());
        this.moduleBounds = modules.bounds();
        this.shapes = new String[heap.groupCount()];
        Map<Kind, Map<Long, String>> known = new HashMap<>();
        for (int group = 0; group < shapes.length; group++) {
            int first = group * Heap.GROUP_SIZE;
            shapes[group] = known.computeIfAbsent(heap.kind(first), _ -> new HashMap<>())
                    .computeIfAbsent(heap.size(first), size -> shape(heap.kind(first), size));
        }
        for (int group : IntStream.range(0, shapes.length)
                .parallel()
                .filter(this::hasCellThatNamesItself)
                .toArray()) {
            nameCells(group);
        }
    }

    /** Empty if unknown, and for a cell that is no object. */
    public String of(int cell) {
        return types.name(types.typeOf(cell));
    }

    /** The type or else a name such as {@code 32-byte pointer-free object}. It is the same in another run. */
    public String describe(int cell) {
        int type = types.typeOf(cell);
        return type == 0 ? shapes[cell / Heap.GROUP_SIZE] : types.name(type);
    }

    public CellTypes byCell() {
        return types;
    }

    /** Those of a group's cells whose {@linkplain #describe description} passes a test, which is made once for each. */
    public long matching(int group, long cells, Predicate<String> test, Map<String, Boolean> verdicts) {
        long matching = 0;
        String last = "";
        boolean passes = false;
        for (long left = cells; left != 0; left &= left - 1) {
            String description = describe(CellSet.lowest(group, left));
            if (!description.equals(last)) {
                last = description;
                passes = verdicts.computeIfAbsent(description, test::test);
            }
            matching |= passes ? left & -left : 0;
        }
        return matching;
    }

    /** Most bytes first. Objects of no known type go by their kind and size; if all are such, there are no rows. */
    public List<Analysis.HistogramRow> histogram() {
        return types.count() == 1 ? List.of() : rows();
    }

    /** With the objects of no known type in any case. */
    public List<Analysis.HistogramRow> rows() {
        if (rows == null) {
            rows = count();
        }
        return rows;
    }

    /** The reachable objects by {@linkplain #describe description}. */
    Map<String, Tally> reachable() {
        return rows().stream().collect(Collectors.toMap(Analysis.HistogramRow::name, Analysis.HistogramRow::reachable));
    }

    private List<Analysis.HistogramRow> count() {
        Map<String, Row> counted = new HashMap<>();
        for (int group = 0; group < shapes.length; group++) {
            long size = heap.size(group * Heap.GROUP_SIZE);
            long reachable = reachability.cellsIn(group, CellState.REACHABLE);
            for (long cells = reachable | reachability.cellsIn(group, CellState.UNREACHABLE);
                    cells != 0;
                    cells &= cells - 1) {
                int cell = CellSet.lowest(group, cells);
                counted.computeIfAbsent(describe(cell), _ -> new Row()).add(size, (reachable & 1L << cell) != 0);
            }
        }
        return counted.entrySet().stream()
                .map(row -> row.getValue().named(row.getKey()))
                .sorted(Comparator.comparingLong((Analysis.HistogramRow row) -> -row.bytes())
                        .thenComparing(Analysis.HistogramRow::name))
                .toList();
    }

    private boolean hasCellThatNamesItself(int group) {
        CellNames names = subject.collector().names();
        for (long left = subject.census().objectsAmong(group, heap.cellsIn(group)); left != 0; left &= left - 1) {
            int cell = CellSet.lowest(group, left);
            if (!names.type(cell).isEmpty() || names.headerSize(cell) > 0 || isInModule(heap.word(cell, 0))) {
                return true;
            }
        }
        return false;
    }

    private boolean isInModule(long word) {
        return moduleBounds.contains(word) && word % subject.wordSize() == 0 && modules.contains(word);
    }

    private void nameCells(int group) {
        CellNames names = subject.collector().names();
        long objects = subject.census().objectsAmong(group, heap.cellsIn(group));
        for (; objects != 0; objects &= objects - 1) {
            int cell = CellSet.lowest(group, objects);
            String name = names.type(cell);
            if (name.isEmpty() && types.typeOf(cell) == 0) {
                int header = names.headerSize(cell);
                name = classOf(heap.word(cell, header));
                if (name.isEmpty() && header > 0) {
                    name = subject.names()
                            .site(cell)
                            .map(site -> "object from " + site)
                            .orElse("");
                }
            }
            if (!name.isEmpty()) {
                types.set(cell, types.typeNamed(name));
            }
        }
    }

    private String classOf(long word) {
        return isInModule(word)
                ? classes.computeIfAbsent(
                        word, table -> subject.symbols().classOf(table).orElse(""))
                : "";
    }

    private static String shape(Kind kind, long size) {

        return ((size <= Names.STEADY_SIZE ? size + "-byte " : "large ") + kind.noun()).intern();
    }

    private static final class Row {
        private final long[] objects = new long[2];
        private final long[] bytes = new long[2];
        private long cellSize = -1;

        void add(long size, boolean reachable) {
            objects[reachable ? 0 : 1]++;
            bytes[reachable ? 0 : 1] += size;
            cellSize = cellSize < 0 || cellSize == size ? size : 0;
        }

        Analysis.HistogramRow named(String name) {
            return new Analysis.HistogramRow(
                    name, cellSize, new Tally(objects[0], bytes[0]), new Tally(objects[1], bytes[1]));
        }
    }
}
