package dev.gclens.model.bdwgc;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.BlindSpot;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;

/** The static roots of the next collection. The table records the last one, so modules are taken from the link map. */
final class StaticRoots {
    /** From 8.2 these lie in GC_arrays, which is not scanned. */
    private static final List<String> MARKER_CURSORS = List.of("scan_ptr", "GC_first_nonempty");

    private final Tables tables;
    private final List<Root> roots = new ArrayList<>();
    private final List<BlindSpot> blindSpots = new ArrayList<>();
    private final RangeSet excluded;
    private final RangeSet changing;
    private final boolean scansModules;

    /** The table is empty before the first collection, and is rebuilt during each. */
    StaticRoots(Tables tables, Variables variables, boolean tableIsCurrent, RangeSet knownStacks) {
        this.tables = tables;
        this.excluded = tables.roots().excluded();
        this.changing = changing(tables, variables);
        List<Range> recorded = new ArrayList<>();
        for (RootTables.Entry entry : tables.staticRoots()) {
            if (entry.temporary()) {
                recorded.add(entry.range());
            } else if (entry.range().contains(tables.arrays().extent())) {
                addStaticProgram(entry.range());
            } else {
                add(Root.of(RootKind.ADDED, "added by GC_add_roots", entry.range()));
            }
        }
        scansModules = variables.flag("GC_no_dls").map(off -> !off).orElse(!recorded.isEmpty() || !tableIsCurrent);
        if (scansModules && tables.sections().listsAllMemory()) {
            addMappings(knownStacks);
        } else if (scansModules) {
            boolean vetoed =
                    variables.hasClientCallback("GC_has_static_roots", "GC_register_has_static_roots_callback");
            addModules(new RangeSet(recorded), vetoed);
            addUnknownModules(recorded);
        }
    }

    /** A module's writable segments, without the part that the loader makes read-only. */
    static List<Range> dataOf(LoadedModule module) {
        RangeSet readOnly = new RangeSet(List.of(module.relro()));
        List<Range> data = new ArrayList<>();
        for (Range segment : module.data()) {
            data.addAll(readOnly.gapsIn(segment));
        }
        return data;
    }

    List<Root> roots() {
        return roots;
    }

    List<BlindSpot> blindSpots() {
        return blindSpots;
    }

    boolean scansModules() {
        return scansModules || roots.stream().anyMatch(root -> root.kind() == RootKind.STATIC_DATA);
    }

    /** A fully static program registers its data once, and may begin with its code, which a core often leaves out. */
    private void addStaticProgram(Range registered) {
        long data = registered.end();
        for (LoadedModule.Segment segment :
                tables.module().map(LoadedModule::segments).orElse(List.of())) {
            data = segment.writable() ? Math.min(data, segment.range().start()) : data;
        }
        Range constants = new Range(registered.start(), tables.module().isPresent() ? data : 0);
        List<Range> saved = new ArrayList<>();
        for (Mapping mapping : tables.memory().mappingsIn(constants)) {
            saved.addAll(mapping.hasBytes() ? List.of(mapping.range()) : List.of());
        }
        // Constants hold no references, so without them an object can only lose a keeper that it has by chance.
        RangeSet lacking = new RangeSet(new RangeSet(saved).gapsIn(constants));
        Root.of(RootKind.STATIC_DATA, tables.image().program(), registered)
                .without(lacking)
                .forEach(this::add);
    }

    /** All that is writable, but for the collector's own memory and the mappings with a stack that it knows. */
    private void addMappings(RangeSet knownStacks) {
        ProcessImage image = tables.image();
        RangeSet own = new RangeSet(tables.sections().allMemory(tables.memory(), tables.geometry()));
        for (Mapping mapping : tables.memory().mappings()) {
            boolean isStack =
                    knownStacks.overlaps(mapping.range()) || mapping.range().contains(image.initialStackPointer());
            if (mapping.writable() && mapping.content() != Mapping.Content.UNTOUCHED && !isStack) {
                Root root = image.moduleAt(mapping.end() - 1)
                        .or(() -> image.moduleAt(mapping.start()))
                        .map(module -> Root.of(RootKind.STATIC_DATA, module.name(), mapping.range()))
                        .orElseGet(() -> Root.of(RootKind.ADDED, "a writable mapping", mapping.range()));
                root.without(own).forEach(this::add);
            }
        }
    }

    private void addModules(RangeSet recorded, boolean mayBeVetoed) {
        List<String> undecided = new ArrayList<>();
        for (LoadedModule module : tables.image().modules()) {
            for (Range data : dataOf(module)) {
                Root root = Root.of(RootKind.STATIC_DATA, module.name(), data);
                if (!mayBeVetoed || recorded.overlaps(data)) {
                    add(root);
                } else {
                    add(root.uncertain());
                    undecided.add(module.name());
                }
            }
        }
        if (!undecided.isEmpty()) {
            blindSpots.add(BlindSpot.harmless("The program's GC_has_static_roots callback decides whether the data of "
                    + String.join(", ", new LinkedHashSet<>(undecided))
                    + " is scanned, and the last collection did not scan"
                    + " it; what only that data keeps is `possible`."));
        }
    }

    /** Without the link map, the last collection's ranges are the best evidence. With it, the rest were unloaded. */
    private void addUnknownModules(List<Range> recorded) {
        ProcessImage image = tables.image();
        boolean hasLinkMap = tables.module().isPresent() && image.executable().isPresent();
        for (Range range : recorded) {
            Mapping mapping = tables.memory().mappingAt(range.start());
            boolean stillLoaded = !hasLinkMap || (mapping != null && mapping.path() != null);
            if (stillLoaded && image.moduleAt(range.end() - 1).isEmpty()) {
                add(Root.of(RootKind.STATIC_DATA, "a module's data", range));
            }
        }
    }

    /**
     * The collector's own variables that a collection changes before it scans them, and that may look like addresses.
     */
    private static RangeSet changing(Tables tables, Variables variables) {
        // With REDIRECT_MALLOC it adds the mapping of the first thread's descriptor, into which its mark stack has
        // merged.
        List<Range> ranges = new ArrayList<>(List.of(tables.arrays().markStack()));
        if (tables.sections().includesSmallNumbers()) {
            ranges.addAll(tables.library().map(StaticRoots::dataOf).orElse(List.of()));
        }
        if (!tables.release().keepsTablesInArrays()) {
            for (String name : MARKER_CURSORS) {
                variables
                        .address(name)
                        .ifPresent(cursor -> ranges.add(
                                Range.ofLength(cursor, tables.geometry().word())));
            }
        }
        return new RangeSet(ranges);
    }

    private void add(Root root) {
        for (Root part : root.without(excluded)) {
            roots.addAll(part.without(changing));
            for (Range range : changing.ranges()) {
                if (range.overlaps(part.range())) {
                    roots.add(part.within(range.intersection(part.range())).uncertain());
                }
            }
        }
    }
}
