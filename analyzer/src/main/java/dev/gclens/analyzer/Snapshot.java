package dev.gclens.analyzer;

import dev.gclens.analyzer.atlas.Atlas;
import dev.gclens.analyzer.atlas.AtlasBuilder;
import dev.gclens.analyzer.diff.Comparison;
import dev.gclens.analyzer.explain.Breakdown;
import dev.gclens.analyzer.explain.RootList;
import dev.gclens.analyzer.explain.Rulings;
import dev.gclens.analyzer.explain.Why;
import dev.gclens.analyzer.load.LoadedHeap;
import dev.gclens.analyzer.load.Settings;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.query.Explorer;
import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Explanation;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Inspection;
import dev.gclens.analyzer.result.Listing;
import dev.gclens.analyzer.result.Match;
import dev.gclens.analyzer.result.ObjectGraph;
import dev.gclens.analyzer.result.ObjectQuery;
import dev.gclens.analyzer.result.Profile;
import dev.gclens.analyzer.result.RootRange;
import dev.gclens.analyzer.retention.Retention;
import dev.gclens.analyzer.subject.Subject;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One stopped process that uses a collector, and the questions that can be asked about it. For one thread at a time.
 *
 * {@snippet :
 * try (Snapshot snapshot = Snapshot.open(Path.of("core"), Options.DEFAULTS)) {
 *     snapshot.check().findings().forEach(finding -> System.out.println(finding.headline()));
 * }
 * }
 */
public final class Snapshot implements AutoCloseable {
    /** The length of a page of fields or referrers, unless another is asked for. */
    public static final int USUAL_ROWS = 50;

    private final LoadedHeap heap;
    private final Settings settings;
    private @Nullable CheckResult check;
    private @Nullable Explorer explorer;
    private @Nullable Why why;

    private Snapshot(LoadedHeap heap, Settings settings) {
        this.heap = heap;
        this.settings = settings;
    }

    /**
     * Opens a core, packed or not, a raw snapshot or a heap script. The path {@code -} is standard input.
     *
     * @throws SnapshotException if the input cannot be used; its message is one sentence with the cause and the remedy
     */
    public static Snapshot open(Path path, Options options) {
        return new Snapshot(LoadedHeap.open(path, options.settings), options.settings);
    }

    /** The findings, and the heap's figures. */
    public CheckResult check() {
        if (check == null) {
            check = heap.examination().check(_ -> {});
        }
        return check;
    }

    /** The findings, and where the memory is. */
    public Analysis analyze() {
        CheckResult findings = check();
        List<Analysis.HistogramRow> histogram = heap.types().histogram();
        settings.image().progress().update("finding the largest retainers", 0, 0);
        return new Analysis(
                findings,
                Breakdown.owners(subject()),
                Breakdown.sizeClasses(reachability()),
                histogram,
                heap.retention().retainers());
    }

    /** The reachable objects by retention path and by type. {@link Comparison} compares two of these. */
    public Profile profile() {
        Retention retention = heap.retention();
        settings.image().progress().update("finding retention paths", 0, 0);
        return retention.profile(Breakdown.owners(subject()));
    }

    /** The kept objects and their references, for as long as this snapshot is open. */
    public ObjectGraph graph() {
        return heap.retention().graph();
    }

    /**
     * Why an object is kept or is not, or what a word keeps.
     *
     * @param addressOrVariable such as {@code 0x7f3a2c000040}, {@code list} or {@code server->clients[2]}
     * @throws SnapshotException if it is neither
     */
    public Explanation why(String addressOrVariable) {
        return explainer().of(addressOrVariable, text -> explorer().addressOf(text));
    }

    /** Does now what {@link #why}, {@link #show} and {@link #objects} have in common, so that each of them is then quick. */
    public void prepare() {
        Retention retention = heap.retention();
        settings.image().progress().update("finding what retains each object", 0, 0);
        retention.sizes();
        explainer().prepare(retention.shared());
    }

    /** The first page of {@link #show(String, long, int)}. */
    public Inspection show(String what) {
        return show(what, 0, USUAL_ROWS);
    }

    /**
     * An object or a variable: up to {@code rows} of its fields from an offset on, and as many words that point to it.
     *
     * @param what as for {@link #why}; a pointer stands for its target
     * @throws SnapshotException if it denotes no memory
     */
    public Inspection show(String what, long offset, int rows) {
        return explorer().show(what, offset, rows);
    }

    public Listing objects(ObjectQuery query) {
        return explorer().objects(query);
    }

    /** The object that the text denotes, if it does, and then the types and the variables that have it in their names. */
    public List<Match> search(String text) {
        return explorer().search(text);
    }

    /** The names of the first fields of an object or a variable, such as {@code ->next}; none if it is neither. */
    public List<String> fieldsOf(String what) {
        return explorer().fieldsOf(what, USUAL_ROWS);
    }

    /** Every range that the collector scans, and every writable one that it does not. */
    public List<RootRange> roots() {
        return RootList.of(subject(), reachability());
    }

    /** Maps of the address space and of the heap's blocks. */
    public Atlas atlas() {
        List<Finding> found = check().findings();
        settings.image().progress().update("mapping the memory", 0, 0);
        return AtlasBuilder.of(
                subject(), reachability(), heap.examination().findings().hidden(), found);
    }

    /** Visits every cell in address order, free and internal ones too. */
    public void forEachCell(Consumer<Cell> action) {
        objects(ObjectQuery.OBJECTS.inStates(EnumSet.allOf(CellState.class))).forEach(0, Long.MAX_VALUE, action);
    }

    @Override
    public void close() {
        heap.close();
    }

    private Why explainer() {
        if (why == null) {
            why = new Why(
                    subject(),
                    reachability(),
                    heap.examination().doubts(),
                    new Rulings(subject(), heap.examination()::rulings),
                    heap::keptWithout,
                    heap::above,
                    settings.showsContents());
        }
        return why;
    }

    private Explorer explorer() {
        if (explorer == null) {
            explorer = new Explorer(
                    subject(), reachability(), heap.types(), heap.retention()::sizes, settings.showsContents());
        }
        return explorer;
    }

    private Reachability reachability() {
        return heap.examination().reachability();
    }

    private Subject subject() {
        return heap.examination().subject();
    }
}
