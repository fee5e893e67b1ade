package dev.gclens.model.bdwgc;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.Words;
import dev.gclens.model.heap.Kind;
import java.util.ArrayList;
import java.util.List;

/** GC_obj_kinds: for each kind of object, its free lists, its blocks that await sweeping, and its descriptor. */
record KindTable(Range extent, long entrySize, List<Entry> kinds) {
    static final int POINTER_FREE = 0;
    static final int NORMAL = 1;
    static final int UNCOLLECTABLE = 2;
    private static final int ATOMIC_UNCOLLECTABLE = 3;
    private static final int MAX_KINDS = 24;

    /** The first two are arrays by size in granules. */
    record Entry(long freeLists, long sweepLists, long descriptor) {
        /** Whether the descriptor lies in the vtable that an object's first word points to. */
        boolean isGcj(Geometry geometry) {
            return descriptor < -geometry.word() && (descriptor & Descriptors.TAG) == Descriptors.PER_OBJECT;
        }
    }

    /** The table is always excluded from the roots, and begins with three pointers to neighbours in GC_arrays. */
    static KindTable find(Memory memory, Geometry geometry, RootTables tables) {
        long lists = geometry.words(geometry.sizeClasses());
        Range arrays =
                new Range(tables.roots().start() - (4 << 20), tables.roots().start());
        List<KindTable> found = new ArrayList<>();
        for (Range exclusion : tables.exclusions()) {
            memory.forEachWordIn(exclusion, arrays, (slot, atomicLists) -> {
                for (long size = geometry.words(4); size <= geometry.words(8); size += geometry.word()) {
                    if (memory.wordOr(slot + size, 0) == atomicLists - lists
                            && memory.wordOr(slot + 2 * size, 0) == atomicLists + lists) {
                        found.add(read(memory, geometry, new Range(slot, exclusion.end()), size));
                    }
                }
            });
        }
        if (found.size() != 1 || found.getFirst().kinds.size() <= UNCOLLECTABLE) {
            throw new LayoutException("table of object kinds");
        }
        return found.getFirst();
    }

    long address() {
        return extent.start();
    }

    /** The same table, as it is now in the same process. */
    KindTable readAgain(Words memory, Geometry geometry) {
        return read(memory, geometry, extent, entrySize);
    }

    private static KindTable read(Words memory, Geometry geometry, Range table, long entrySize) {
        List<Entry> kinds = new ArrayList<>();
        for (long entry = table.start(); entry + entrySize <= table.end(); entry += entrySize) {
            long freeLists = memory.wordOr(entry, 0);
            if (freeLists == 0 || kinds.size() == MAX_KINDS) {
                break;
            }
            long descriptor = geometry.signed(memory.wordOr(entry + geometry.words(2), 0));
            kinds.add(new Entry(freeLists, memory.wordOr(entry + geometry.word(), 0), descriptor));
        }
        return new KindTable(table, entrySize, kinds);
    }

    /** The address of ok_init, which says whether pointer-free cells are cleared. It follows another int. */
    long clearingFlag(Geometry geometry) {
        return address() + geometry.words(3) + Integer.BYTES;
    }

    /** The first of the free lists in GC_arrays, which end its scalar fields. */
    long firstFreeLists() {
        return kinds.get(NORMAL).freeLists;
    }

    /** Kind 3 is built in only if its free lists follow those of kind 2. */
    int builtInKinds(Geometry geometry) {
        long expected = kinds.get(UNCOLLECTABLE).freeLists + geometry.words(geometry.sizeClasses());
        return kinds.size() > ATOMIC_UNCOLLECTABLE && kinds.get(ATOMIC_UNCOLLECTABLE).freeLists == expected ? 4 : 3;
    }

    boolean isUncollectable(int kind, Geometry geometry) {
        return kind >= UNCOLLECTABLE && kind < builtInKinds(geometry);
    }

    /** The kind of GC_malloc_explicitly_typed, or -1. That of typed arrays is the next. */
    int typedKind(Geometry geometry) {
        for (int kind = builtInKinds(geometry); kind + 1 < kinds.size(); kind++) {
            boolean descriptorInLastWord = kinds.get(kind).descriptor == (-geometry.word() | Descriptors.PER_OBJECT);
            if (descriptorInLastWord && (kinds.get(kind + 1).descriptor & Descriptors.TAG) == Descriptors.PROCEDURE) {
                return kind;
            }
        }
        return -1;
    }

    /** A name for each number that a header may give. */
    Kind[] names(Geometry geometry) {
        String[] builtIn = {"pointer-free", "normal", "uncollectable", "atomic-uncollectable"};
        int typed = typedKind(geometry);
        Kind[] names = new Kind[256];
        for (int kind = 0; kind < names.length; kind++) {
            String name = kind < builtInKinds(geometry) ? builtIn[kind] : "kind-" + kind;
            if (typed >= 0 && (kind == typed || kind == typed + 1)) {
                name = kind == typed ? "typed" : "typed-array";
            } else if (kind >= builtInKinds(geometry)
                    && kind < kinds.size()
                    && kinds.get(kind).isGcj(geometry)) {
                name = "gcj";
            }
            names[kind] = new Kind(name);
        }
        return names;
    }
}
