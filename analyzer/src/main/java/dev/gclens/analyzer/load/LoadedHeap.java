package dev.gclens.analyzer.load;

import dev.gclens.analyzer.check.Examination;
import dev.gclens.analyzer.marking.Reachability;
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
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.open.CollectorSearch;
import dev.gclens.model.script.Script;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** A process with its collector, and the stages of its analysis. Each stage is run once, when it is first needed. */
public final class LoadedHeap implements AutoCloseable {
    private final ProcessImage image;
    private final Settings settings;
    private final ThreadMemory threads;
    private final DebugInfo debug;
    private final Collector collector;
    private @Nullable Examination examination;
    private @Nullable ObjectTypes types;
    private @Nullable Retention retention;

    private LoadedHeap(ProcessImage image, Settings settings, BiFunction<Symbols, ThreadMemory, Collector> finder) {
        this.image = image;
        this.settings = settings;
        Symbols symbols = Symbols.of(image);
        this.debug = !settings.readsDebugInformation()
                ? DebugInfo.none(image, symbols, settings.dwarf())
                : settings.dwarf() == null
                        ? DebugInfo.of(image, symbols, settings.image())
                        : DebugInfo.of(image, symbols, settings.image(), settings.dwarf());
        try {
            debug.prefetch();
            this.threads = ThreadMemory.of(image);
            this.collector = finder.apply(symbols, threads);
        } catch (RuntimeException failure) {
            debug.close();
            throw failure;
        }
    }

    public static LoadedHeap open(Path path, Settings settings) {
        return switch (Snapshots.read(path, settings.image())) {
            case OfProcess(ProcessImage image, Optional<Manifest> manifest) ->
                manifest.isEmpty() ? of(image, settings) : of(image, manifest.get(), settings);
            case OfText script -> {
                String text = script.notEmpty().text();
                Collector collector = Script.run(script.name(), text, _ -> {}).collector();
                yield of(collector.image(), settings, (_, _) -> CollectorSearch.adjust(collector, settings.model()));
            }
        };
    }

    /** Takes over an image, which is closed with the snapshot, or at once if it has no usable collector. */
    public static LoadedHeap of(ProcessImage image, Settings settings) {
        return of(
                image, settings, (symbols, threads) -> CollectorSearch.find(image, symbols, threads, settings.model()));
    }

    private static LoadedHeap of(ProcessImage image, Manifest manifest, Settings settings) {
        return of(
                image,
                settings,
                (symbols, threads) -> CollectorSearch.find(image, manifest, symbols, threads, settings.model()));
    }

    private static LoadedHeap of(
            ProcessImage image, Settings settings, BiFunction<Symbols, ThreadMemory, Collector> finder) {
        try {
            return new LoadedHeap(image, settings, finder);
        } catch (RuntimeException failure) {
            image.close();
            throw failure;
        }
    }

    public Collector collector() {
        return collector;
    }

    /** Examines it with what a tracer has seen. The later stages then go on from that. */
    public Examination examine(Observed observed) {
        Collector known = observed.isAtEndOfMarking() ? collector.atEndOfMarking() : collector;
        types = null;
        retention = null;
        examination = new Examination(
                new Subject(known, threads, debug, observed),
                settings.policy(),
                settings.readsDebugInformation(),
                settings.image().progress());
        return examination;
    }

    public Examination examination() {
        return examination == null ? examine(Observed.NOTHING) : examination;
    }

    public ObjectTypes types() {
        if (types == null) {
            Reachability reachability = examination().reachability();
            settings.image().progress().update("finding types", 0, 0);
            types = new ObjectTypes(examination().subject(), reachability);
        }
        return types;
    }

    /** As {@link Retention#keptWithout}, and at no cost if nothing has asked for that yet. */
    public CellSet keptWithout(int cell) {
        return retention == null ? examination().subject().heap().noCells() : retention.keptWithout(cell);
    }

    /** As {@link Retention#above}, and at no cost if nothing has asked for that yet. */
    public int above(int cell, int steps) {
        return retention == null ? -1 : retention.above(cell, steps);
    }

    public Retention retention() {
        if (retention == null) {
            retention = new Retention(
                    examination().subject(),
                    examination().reachability(),
                    examination().doubts(),
                    types());
        }
        return retention;
    }

    @Override
    public void close() {
        debug.close();
        image.close();
    }
}
