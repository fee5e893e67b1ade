package dev.gclens.model.bdwgc;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The collector's core tables, found and checked against each other. */
record Tables(
        ProcessImage image,
        Geometry geometry,
        TopIndex top,
        Headers headers,
        StoredMarks marks,
        RootTables roots,
        KindTable kinds,
        SectionTable sections,
        GcArrays arrays) {

    /** How far libgc's other variables lie from GC_arrays or GC_obj_kinds, at most. */
    private static final long NEAR = 256 << 10;

    static Tables from(ProcessImage image, Geometry geometry, TopIndex top) {
        Memory memory = image.memory();
        Headers headers = new Headers(memory, geometry, top);
        StoredMarks marks = new StoredMarks(memory, geometry, headers);
        RootTables roots = RootTables.find(memory, geometry, top);
        KindTable kinds = KindTable.find(memory, geometry, roots);
        SectionTable sections = SectionTable.find(memory, geometry, roots, headers);
        GcArrays arrays = new GcArrays(memory, geometry, top, roots, kinds, sections);
        return new Tables(image, geometry, top, headers, marks, roots, kinds, sections, arrays);
    }

    Memory memory() {
        return image.memory();
    }

    Release release() {
        return arrays.release();
    }

    /** Only incremental mode writes to the bitmaps of dirty pages, which lie between the offsets and the sections. */
    boolean isIncremental() {
        return memory().anyWord(
                        new Range(
                                arrays.validOffsetsTable(kinds, marks) + geometry.block(),
                                sections.place().start()),
                        _ -> true);
    }

    /** The ranges that are registered as static roots. */
    List<RootTables.Entry> staticRoots() {
        return roots.entries(memory(), geometry, arrays.head());
    }

    /** The module that the collector is linked into. */
    Optional<LoadedModule> module() {
        return image.moduleAt(arrays.extent().start());
    }

    /** libgc, if the collector is a library of its own, so that all of that module is the collector's. */
    Optional<LoadedModule> library() {
        return module().filter(Tables::isLibgc);
    }

    static boolean isLibgc(LoadedModule module) {
        String name = module.name();
        return !module.isExecutable() && (name.startsWith("libgc.") || name.startsWith("libgc-"));
    }

    /** Where the variables outside GC_arrays are. If the collector is linked statically, some are the program's. */
    List<Range> variables() {
        Range around = new Range(arrays.extent().start() - NEAR, arrays.extent().end() + NEAR);
        List<Range> near = Range.union(List.of(around, new Range(kinds.address() - NEAR, kinds.address() + NEAR)));
        List<Range> notVariables = new ArrayList<>(sections.sections());
        notVariables.add(arrays.extent());
        RangeSet skipped = new RangeSet(notVariables);
        List<Range> variables = new ArrayList<>();
        for (Range data : module().map(StaticRoots::dataOf).orElse(near)) {
            for (Range range : near) {
                variables.addAll(skipped.gapsIn(range.intersection(data)));
            }
        }
        return variables;
    }

    /** Where the pointers to the tables of finalizers, links and descriptors are. */
    List<Range> tableHolders() {
        return release().keepsTablesInArrays() ? List.of(arrays.tableFields()) : variables();
    }

    /** The size of the cell of this kind that starts at an address, or 0. */
    long cellSizeAt(long address, int kind) {
        int block = headers.blockAt(address);
        if (block < 0 || headers.kind(block) != kind) {
            return 0;
        }
        long offset = address - headers.start(block);
        long size = headers.cellSize(block);
        return offset % size == 0 && offset / size < headers.cells(block) ? size : 0;
    }

    /** The word at a position, counted in words, of the struct at {@code address}; 0 if it cannot be read. */
    long field(long address, long position) {
        return memory().wordOr(address + geometry.words(position), 0);
    }
}
