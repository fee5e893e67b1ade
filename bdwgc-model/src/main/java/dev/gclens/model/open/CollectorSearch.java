package dev.gclens.model.open;

import dev.gclens.image.Mapping;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.manifest.Manifest;
import dev.gclens.image.manifest.NamedRange;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import dev.gclens.model.Collector;
import dev.gclens.model.ModelOptions;
import dev.gclens.model.NoCollectorException;
import dev.gclens.model.RootSet;
import dev.gclens.model.bdwgc.Bdwgc;
import dev.gclens.model.described.DescribedHeap;
import dev.gclens.model.described.StatedStacks;
import dev.gclens.model.forge.Forge;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import dev.gclens.model.runtime.RuntimeProfile;
import java.util.ArrayList;
import java.util.List;

/** Tries each kind of collector in turn, and applies what the user states. */
public final class CollectorSearch {
    private CollectorSearch() {}

    /**
     * Finds the collector.
     *
     * @throws NoCollectorException if the process has none that is initialised
     */
    public static Collector find(ProcessImage image, Symbols symbols, ThreadMemory threads, ModelOptions options) {
        Collector found = discover(image, symbols, threads, options);
        return adjust(found, options);
    }

    /** The collector of a raw snapshot: the one that its manifest describes, or else the one in its regions. */
    public static Collector find(
            ProcessImage image, Manifest manifest, Symbols symbols, ThreadMemory threads, ModelOptions options) {
        Collector found = manifest.heap()
                .map(heap -> DescribedHeap.of(image, manifest, heap))
                .orElseGet(() -> StatedStacks.applyTo(discover(image, symbols, threads, options), manifest));
        List<Root> stated = new ArrayList<>();
        for (NamedRange root : manifest.roots()) {
            if (!root.range().isEmpty()) {
                String name = root.name().isEmpty() ? "listed in the manifest" : root.name();
                stated.addAll(roots(RootKind.ADDED, name, List.of(root.range()), found));
            }
        }
        return adjust(found.with(found.rootSet().with(stated).without(new RangeSet(manifest.exclusions()))), options);
    }

    /** Applies the roots that the user adds, excludes or explains. */
    public static Collector adjust(Collector collector, ModelOptions options) {
        RootSet roots = collector.rootSet().with(roots(RootKind.ADDED, "added by --root", options.roots(), collector));
        if (options.hookRoots() != null) {
            roots = roots.explainedBy(roots(RootKind.HOOK, "stated by --hook-root", options.hookRoots(), collector));
        }
        return collector.with(roots.without(new RangeSet(options.excludedRoots())));
    }

    private static Collector discover(ProcessImage image, Symbols symbols, ThreadMemory threads, ModelOptions options) {
        return Bdwgc.find(image, symbols, threads, options)
                .map(found -> RuntimeProfile.recognise(found, symbols))
                .or(() -> Forge.find(image))
                .orElseThrow(() -> absence(image, symbols));
    }

    private static List<Root> roots(RootKind kind, String name, List<Range> ranges, Collector collector) {
        List<Root> roots = new ArrayList<>();
        for (Range range : ranges) {
            if (collector.memory().mappingsIn(range).isEmpty()) {
                throw new SnapshotException(
                        "the process has no memory at " + range + ": `gclens roots` lists its ranges");
            }
            for (Mapping mapping : collector.memory().mappingsIn(range)) {
                if (mapping.content() != Mapping.Content.UNTOUCHED) {
                    roots.add(Root.of(kind, name, mapping.range().intersection(range)));
                }
            }
        }
        return roots;
    }

    private static SnapshotException absence(ProcessImage image, Symbols symbols) {
        if (image.memory().lacksWritable()) {
            return new SnapshotException("no collector can be found in what the snapshot has, and it lacks writable"
                    + " memory: take a whole one, after `ulimit -c unlimited`"
                    + " and with the default coredump_filter");
        }
        return new NoCollectorException(
                Bdwgc.isLinked(image, symbols)
                        ? "the program had not initialised its collector yet, or has"
                                + " overwritten its tables: take the snapshot after GC_INIT"
                        : "the program does not use bdwgc: take a snapshot of"
                                + " one that does, or describe its heap in a manifest");
    }
}
