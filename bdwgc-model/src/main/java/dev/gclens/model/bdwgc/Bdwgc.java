package dev.gclens.model.bdwgc;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import dev.gclens.model.BlindSpot;
import dev.gclens.model.Census;
import dev.gclens.model.Collector;
import dev.gclens.model.Family;
import dev.gclens.model.ModelOptions;
import dev.gclens.model.RootSet;
import dev.gclens.model.Vitals;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.mark.Pointers;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Puts bdwgc's tables together into a {@link Collector}. */
public final class Bdwgc {
    private final Tables tables;
    private final Variables variables;
    private final ThreadMemory threadMemory;
    private final ModelOptions options;
    private final List<BlindSpot> blindSpots = new ArrayList<>();
    private final Set<Integer> markers = new HashSet<>();

    private Bdwgc(Tables tables, Symbols symbols, ThreadMemory threadMemory, ModelOptions options) {
        this.tables = tables;
        this.variables = new Variables(tables, symbols);
        this.threadMemory = threadMemory;
        this.options = options;
    }

    /**
     * Empty if the process has no initialised bdwgc.
     *
     * @throws SnapshotException if it has one whose tables do not validate
     */
    public static Optional<Collector> find(
            ProcessImage image, Symbols symbols, ThreadMemory threads, ModelOptions options) {
        List<Range> places = likelyPlaces(image);
        LayoutException failure = null;
        for (Geometry geometry : Geometry.possible(image.memory().wordSize())) {
            List<TopIndex> found = TopIndex.search(image.memory(), geometry, places);
            try {
                if (!found.isEmpty()) {
                    return Optional.of(from(found, image, geometry, symbols, threads, options));
                }
            } catch (LayoutException unfit) {
                // The index of one geometry can pass for that of another.
                failure = failure == null ? unfit : failure;
            }
        }
        if (failure == null
                && symbols.addressOf("GC_gc_no").stream()
                        .anyMatch(count -> image.memory().wordOr(count, 0) != 0)) {
            failure = new LayoutException("index of blocks");
        }
        if (failure != null) {
            throw failure.explained(image, symbols);
        }
        return Optional.empty();
    }

    private static Collector from(
            List<TopIndex> found,
            ProcessImage image,
            Geometry geometry,
            Symbols symbols,
            ThreadMemory threads,
            ModelOptions options) {
        TopIndex largest = Collections.max(
                found, Comparator.comparingInt(top -> top.bottoms().size()));
        Bdwgc bdwgc = new Bdwgc(Tables.from(image, geometry, largest), symbols, threads, options);
        if (found.stream().anyMatch(top -> !top.table().equals(largest.table()))) {
            bdwgc.blindSpots.add(new BlindSpot(
                    "The process has more than one copy of bdwgc, and only the one with the largest heap was analysed.",
                    BlindSpot.Effect.HIDES_ERRORS));
        }
        return bdwgc.assemble();
    }

    /** Whether the collector is part of the program, initialised or not. */
    public static boolean isLinked(ProcessImage image, Symbols symbols) {
        return image.modules().stream().anyMatch(Tables::isLibgc)
                || symbols.addressOf("GC_arrays").isPresent();
    }

    /** The modules' data or, if the snapshot does not show all modules, all writable memory. */
    private static List<Range> likelyPlaces(ProcessImage image) {
        List<Range> places = new ArrayList<>();
        boolean allKnown = image.executable().isPresent();
        for (LoadedModule module : image.modules()) {
            places.addAll(StaticRoots.dataOf(module));
        }
        for (Mapping mapping : image.memory().mappings()) {
            allKnown &= !mapping.writable()
                    || mapping.path() == null
                    || image.moduleAt(mapping.end() - 1).isPresent()
                    || image.moduleAt(mapping.start()).isPresent();
        }
        List<Range> saved = new ArrayList<>();
        RangeSet data = new RangeSet(places);
        for (Mapping mapping : image.memory().mappings()) {
            if (mapping.writable() && mapping.hasBytes() && (!allKnown || data.overlaps(mapping.range()))) {
                saved.add(mapping.range());
            }
        }
        return Range.union(saved);
    }

    private Collector assemble() {
        Cells cells = new Cells(tables);
        Heap heap = cells.heap();
        Pointers.Mask mask = options.pointerMask().isPresent()
                ? new Pointers.Mask(options.pointerMask().getAsLong(), 0)
                : tables.arrays().dynamicMask();
        BitSet validOffsets = tables.arrays().validOffsets(tables.kinds(), tables.marks());
        Pointers pointers = new Pointers(heap, validOffsets, cells.firstBlockOnly(), mask);

        OptionalLong counter = CollectionCounter.find(tables, variables);
        OptionalLong collections =
                counter.isPresent() ? OptionalLong.of(tables.field(counter.getAsLong(), 0)) : counter;
        Sweep sweep = new Sweep(tables, heap, collections);
        long collected = collections.orElse(CollectionCounter.latestStamp(tables.headers()));

        Optional<ThreadTable> threads = findThreads();
        List<ThreadRecord> records = threads.map(ThreadTable::records).orElse(List.of());
        FinalizerTables finalizers = new FinalizerTables(tables, heap, variables);
        FreeLists freeLists = new FreeLists(tables, heap, records);
        CellSet internal = cells.ownTables().addAll(finalizers.cells());
        for (ThreadRecord record : records) {
            cells.addCellAt(record.address(), internal);
            cells.addCellAt(record.context(), internal);
        }
        tables.memory().forEachWord(tables.arrays().tableFields(), (_, table) -> cells.addCellAt(table, internal));
        boolean findsLeaks = variables.flag("GC_find_leak").orElse(false);
        // The first collection finds an empty heap, and the second frees nothing until its marking has ended.
        boolean neverCollected = collected <= (sweep.phase() == Vitals.Phase.SWEEPING ? 2 : 1)
                && !variables.flag("GC_dont_precollect").orElse(false);
        Census census = cells.census(freeLists, sweep, internal, neverCollected, findsLeaks);

        RootSet stacks = stackRoots(threads, pointers);
        StaticRoots statics = new StaticRoots(
                tables, variables, collected > 0 && sweep.phase() != Vitals.Phase.MARKING, knownStacks(records));
        // Marker threads could not recover if a mapping vanished, so its words are pushed one by one. That routine
        // takes
        // a pointer beyond any object's first block.
        boolean isEager = tables.sections().listsAllMemory() && !markers.isEmpty() && pointers.allInterior();
        RootSet roots = stacks.with(statics.roots().stream()
                        .map(root -> root.eager(isEager || root.eager()))
                        .toList())
                .with(finalizers.roots())
                .with(ownRoots(threads, statics));
        blindSpots.addAll(statics.blindSpots());

        Bookkeeping bookkeeping = new Bookkeeping(tables, variables);
        noteDamage(cells, freeLists);
        if (bookkeeping.window().isEmpty()) {
            blindSpots.add(
                    BlindSpot.harmless("The collector's plausible-heap window cannot be found without symbols, so"
                            + " the heap's extent stands for it, which marks the same."));
        }
        List<String> features = new ArrayList<>();
        features.add(threads.isPresent() ? "threads" : "no threads");
        features.addAll(statics.scansModules() ? List.of() : List.of("static data not scanned"));
        features.addAll(findsLeaks ? List.of("finding leaks") : List.of());
        Vitals vitals =
                new VitalsReader(tables, variables).vitals(pointers, sweep.phase(), counter, collections, features);
        return new Collector(
                tables.image(),
                new Family.Bdwgc(
                        sweep.marked(),
                        tables.kinds().clearingFlag(tables.geometry()),
                        tables.roots().everAdded(tables.memory(), tables.geometry()),
                        markers,
                        new LiveTables.Places(tables, finalizers)),
                pointers,
                census,
                roots,
                finalizers.finalization(),
                bookkeeping.territory(),
                vitals,
                new DebugHeaders(heap),
                blindSpots);
    }

    /** A byte of each. */
    private RangeSet knownStacks(List<ThreadRecord> records) {
        Stream<Long> ofMarkers = tables.image().threads().stream()
                .filter(thread -> markers.contains(thread.id()))
                .map(ThreadState::stackPointer);
        return new RangeSet(Stream.concat(records.stream().map(ThreadRecord::stackEnd), ofMarkers)
                .map(end -> new Range(end - 1, end))
                .toList());
    }

    private Optional<ThreadTable> findThreads() {
        Set<Long> ids = new HashSet<>();
        for (ThreadState thread : tables.image().threads()) {
            ids.add(threadMemory.pthreadId(thread));
        }
        ids.remove(0L);
        return ThreadTable.find(tables, variables, ids);
    }

    private RootSet stackRoots(Optional<ThreadTable> threads, Pointers pointers) {
        boolean threaded = threads.isPresent()
                || tables.marks().inBytes()
                || variables.symbols().addressOf("GC_register_my_thread").isPresent();
        boolean lost = threads.isEmpty() && threaded;
        boolean eager =
                !pointers.allInterior() || !pointers.mask().isNone() || (threaded && tables.release() == Release.V7_6);
        List<ThreadRecord> records =
                lost ? null : threads.map(ThreadTable::records).orElse(List.of());
        StackRoots stacks = new StackRoots(tables, variables, threadMemory, records, eager);
        blindSpots.addAll(stacks.blindSpots());
        markers.addAll(stacks.markers());
        if (lost && tables.image().threads().size() - markers.size() > 1) {
            blindSpots.add(new BlindSpot(
                    "The collector's table of threads cannot be found, so every thread is taken as registered.",
                    BlindSpot.Effect.HIDES_ERRORS));
        }
        OptionalLong hook = variables.clientCallback("GC_push_other_roots", "GC_set_push_other_roots");
        if (hook.isEmpty() && tables.module().isPresent()) {
            hook = new StrippedHook(tables, variables.symbols(), tables.module().get()).find(threads);
        }
        if (hook.isEmpty() && tables.module().filter(LoadedModule::isExecutable).isPresent()) {
            hook = OptionalLong.of(RootSet.UNSEEN_HOOK);
        } else if (hook.isEmpty() && options.hookRoots() == null) {
            blindSpots.add(BlindSpot.harmless("Without the collector's file, a root hook"
                    + " (GC_set_push_other_roots) cannot be seen, and none is assumed; if the program has one, state"
                    + " its ranges with --hook-root."));
        }
        return new RootSet(stacks.roots(), stacks.unscanned(), hook.orElse(0), false);
    }

    /** What the collector pushes by hand, because it excludes it or may not scan its own data. */
    private List<Root> ownRoots(Optional<ThreadTable> threads, StaticRoots statics) {
        List<Root> roots = new ArrayList<>();
        roots.add(Root.of(
                RootKind.COLLECTOR, "the collector's tables", tables.arrays().tableFields()));
        // The marker has this in its frames when it gets to its own stack, and a heap section often begins there.
        roots.add(Root.of(
                        RootKind.COLLECTOR,
                        "the end of the mark stack",
                        tables.arrays().markStackLimit())
                .uncertain());
        threads.ifPresent(table -> roots.add(Root.of(RootKind.COLLECTOR, "the collector's threads", table.table())));
        if (!statics.scansModules() && !tables.release().keepsTablesInArrays()) {
            // Its tables cannot be recognised while they are empty.
            for (Range data : tables.library().map(StaticRoots::dataOf).orElse(List.of())) {
                Root root = Root.of(RootKind.STATIC_DATA, "the collector's variables", data)
                        .uncertain();
                roots.addAll(root.without(tables.roots().excluded()));
            }
        }
        return roots;
    }

    private void noteDamage(Cells cells, FreeLists freeLists) {
        if (tables.headers().damaged() > 2) {
            blindSpots.add(new BlindSpot(
                    tables.headers().damaged() + " of the collector's block headers are damaged"
                            + " or missing, so their objects cannot be read.",
                    BlindSpot.Effect.HIDES_ROOTS));
        }
        if (cells.lacksWrittenBlocks()) {
            blindSpots.add(new BlindSpot(
                    "The snapshot lacks part of the heap; take a whole one, after"
                            + " `ulimit -c unlimited` and without MADV_DONTDUMP.",
                    BlindSpot.Effect.HIDES_ROOTS));
        } else if (freeLists.broken() > 0) {
            blindSpots.add(BlindSpot.harmless("A free list of the collector is broken, so the program has written to a"
                    + " free cell or past an object's end; the rest of that list is taken as allocated."));
        }
    }
}
