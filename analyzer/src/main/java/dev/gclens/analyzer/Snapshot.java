package dev.gclens.analyzer;

import dev.gclens.analyzer.atlas.Atlas;
import dev.gclens.analyzer.check.Examination;
import dev.gclens.analyzer.diff.Comparison;
import dev.gclens.analyzer.explain.Breakdown;
import dev.gclens.analyzer.explain.RootList;
import dev.gclens.analyzer.explain.Rulings;
import dev.gclens.analyzer.explain.Why;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Explanation;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.ObjectGraph;
import dev.gclens.analyzer.result.Profile;
import dev.gclens.analyzer.result.RootRange;
import dev.gclens.analyzer.retention.ObjectTypes;
import dev.gclens.analyzer.retention.Retention;
import dev.gclens.analyzer.subject.Observed;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.manifest.Manifest;
import dev.gclens.image.open.Input.OfProcess;
import dev.gclens.image.open.Input.OfText;
import dev.gclens.image.open.Snapshots;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.open.CollectorSearch;
import dev.gclens.model.script.Script;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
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
    private final ProcessImage image;
    private final Options options;
    private final ThreadMemory threads;
    private final DebugInfo debug;
    private final Collector collector;
    private @Nullable Examination examination;
    private @Nullable CheckResult check;
    private @Nullable ObjectTypes types;

    private Snapshot(ProcessImage image, Options options, BiFunction<Symbols, ThreadMemory, Collector> finder) {
        this.image = image;
        this.options = options;
        Symbols symbols = Symbols.of(image);
        this.debug = !options.readsDebugInformation
                ? DebugInfo.none(image, symbols, options.dwarf)
                : options.dwarf == null
                        ? DebugInfo.of(image, symbols, options.image)
                        : DebugInfo.of(image, symbols, options.image, options.dwarf);
        try {
            debug.prefetch();
            this.threads = ThreadMemory.of(image);
            this.collector = finder.apply(symbols, threads);
        } catch (RuntimeException failure) {
            debug.close();
            throw failure;
        }
    }

    /**
     * Opens a core, packed or not, a raw snapshot or a heap script. The path {@code -} is standard input.
     *
     * @throws SnapshotException if the input cannot be used; its message is one sentence with the cause and the remedy
     */
    public static Snapshot open(Path path, Options options) {
        return switch (Snapshots.read(path, options.image)) {
            case OfProcess(ProcessImage image, Optional<Manifest> manifest) ->
                manifest.isEmpty() ? of(image, options) : of(image, manifest.get(), options);
            case OfText script -> {
                String text = script.notEmpty().text();
                Collector collector = Script.run(script.name(), text, _ -> {}).collector();
                yield of(collector.image(), options, (_, _) -> CollectorSearch.adjust(collector, options.model));
            }
        };
    }

    /** Takes over an image, which is closed with the snapshot, or at once if it has no usable collector. */
    public static Snapshot of(ProcessImage image, Options options) {
        return of(image, options, (symbols, threads) -> CollectorSearch.find(image, symbols, threads, options.model));
    }

    private static Snapshot of(ProcessImage image, Manifest manifest, Options options) {
        return of(
                image,
                options,
                (symbols, threads) -> CollectorSearch.find(image, manifest, symbols, threads, options.model));
    }

    private static Snapshot of(
            ProcessImage image, Options options, BiFunction<Symbols, ThreadMemory, Collector> finder) {
        try {
            return new Snapshot(image, options, finder);
        } catch (RuntimeException failure) {
            image.close();
            throw failure;
        }
    }

    /** The findings, and the heap's figures. */
    public CheckResult check() {
        if (check == null) {
            check = examination().check(_ -> {});
        }
        return check;
    }

    /** For {@code run}, and not part of the library's interface. */
    public Examination examination(Observed observed) {
        Collector known = observed.isAtEndOfMarking() ? collector.atEndOfMarking() : collector;
        return new Examination(
                new Subject(known, threads, debug, observed),
                options.policy,
                options.readsDebugInformation,
                options.image.progress());
    }

    /** For {@code profile}, and not part of the library's interface. */
    public Collector collector() {
        return collector;
    }

    /** The findings, and where the memory is. */
    public Analysis analyze() {
        CheckResult findings = check();
        List<Analysis.HistogramRow> histogram = types().histogram();
        options.image.progress().update("finding the largest retainers", 0, 0);
        return new Analysis(
                findings,
                Breakdown.owners(subject()),
                Breakdown.sizeClasses(reachability()),
                histogram,
                retention().retainers());
    }

    /** The reachable objects by retention path and by type. {@link Comparison} compares two of these. */
    public Profile profile() {
        Retention retention = retention();
        options.image.progress().update("finding retention paths", 0, 0);
        return retention.profile(Breakdown.owners(subject()));
    }

    /** The kept objects and their references, for as long as this snapshot is open. */
    public ObjectGraph graph() {
        return retention().graph();
    }

    /**
     * Why an object is kept or is not, or what a word keeps.
     *
     * @param addressOrVariable such as {@code 0x7f3a2c000040}, {@code list} or {@code server->clients[2]}
     * @throws SnapshotException if it is neither
     */
    public Explanation why(String addressOrVariable) {
        Examination heap = examination();
        Rulings rulings =
                new Rulings(subject(), listener -> heap.inquire(new Paths(subject(), heap.doubts()), listener));
        return new Why(subject(), reachability(), heap.doubts(), rulings, options.showContents).of(addressOrVariable);
    }

    /** Every range that the collector scans, and every writable one that it does not. */
    public List<RootRange> roots() {
        return RootList.of(subject(), reachability());
    }

    /** Maps of the address space and of the heap's blocks. */
    public Atlas atlas() {
        List<Finding> found = check().findings();
        options.image.progress().update("mapping the memory", 0, 0);
        return Atlas.of(subject(), reachability(), examination().findings().hidden(), found);
    }

    /** Visits every cell in address order, free and internal ones too. */
    public void forEachCell(Consumer<Cell> action) {
        Reachability reachability = reachability();
        ObjectTypes named = types();
        Heap heap = collector.heap();
        heap.allCells()
                .forEach(cell -> action.accept(new Cell(
                        heap.address(cell),
                        heap.size(cell),
                        heap.kind(cell).name(),
                        reachability.state(cell),
                        named.of(cell))));
    }

    @Override
    public void close() {
        debug.close();
        image.close();
    }

    private ObjectTypes types() {
        if (types == null) {
            Reachability reachability = reachability();
            options.image.progress().update("finding types", 0, 0);
            types = new ObjectTypes(subject(), reachability);
        }
        return types;
    }

    private Retention retention() {
        return new Retention(subject(), reachability(), examination().doubts(), types());
    }

    private Reachability reachability() {
        return examination().reachability();
    }

    private Subject subject() {
        return examination().subject();
    }

    private Examination examination() {
        if (examination == null) {
            examination = examination(Observed.NOTHING);
        }
        return examination;
    }
}
