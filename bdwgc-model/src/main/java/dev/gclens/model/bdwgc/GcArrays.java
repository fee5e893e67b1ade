package dev.gclens.model.bdwgc;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.model.mark.Pointers;
import java.util.BitSet;
import java.util.HashSet;
import java.util.OptionalLong;
import java.util.Set;

/**
 * GC_arrays, the struct that holds most of the collector's state. Its fields move between patch releases and with build
 * options, so each is found by its value or by a neighbour's.
 */
final class GcArrays {
    /** The scalar fields, the mark procedures and the root hash heads take less than this. */
    private static final int MAX_HEAD = 4096;

    private static final int MIN_MARK_STACK = 512;

    /** The fields before this position count bytes, and on a 32-bit machine may equal an address by chance. */
    private static final int FIRST_POINTER = 13;

    private final Memory memory;
    private final Geometry geometry;
    private final Range extent;
    private final Range head;
    private final long emptyIndexField;
    private final long bottomIndicesField;
    private final long sectionCountField;
    private final long markStackField;
    private final Release release;

    GcArrays(Memory memory, Geometry geometry, TopIndex top, RootTables roots, KindTable kinds, SectionTable sections) {
        this.memory = memory;
        this.geometry = geometry;
        Range exclusion = Range.EMPTY;
        for (Range candidate : roots.exclusions()) {
            exclusion = candidate.contains(top.table()) ? candidate : exclusion;
        }
        // Exclusions that touch are merged, so the struct may begin later than its own does.
        // It is known by its first field, the heap's size.
        long end = kinds.firstFreeLists();
        long start = fieldWith(new Range(Math.max(exclusion.start(), end - MAX_HEAD), end), sections.totalBytes());
        long sizeSoFar = sections.totalBytes() - sections.sections().getLast().length();
        if (memory.wordOr(exclusion.start(), 0) == sizeSoFar && end - exclusion.start() <= MAX_HEAD) {
            start = exclusion.start();
        }
        head = new Range(start, end);
        // An earlier field, the end of a scratch area, has the same value if that area was mapped just below.
        emptyIndexField =
                start == 0 ? 0 : lastFieldWith(new Range(start + geometry.words(FIRST_POINTER), end), top.empty());
        if (emptyIndexField == 0) {
            throw new LayoutException("record of the heap's size");
        }
        extent = new Range(start, top.table().end());
        bottomIndicesField = firstFieldIn(new HashSet<>(top.bottoms().values()));
        sectionCountField = findSectionCount(sections.sections().size());
        markStackField = findMarkStack();
        if (sections.inline()) {
            release = emptyIndexField - start <= geometry.words(20) ? Release.V7_6 : Release.V8_0;
        } else if (bottomIndicesField == 0 || sectionCountField == 0) {
            throw new LayoutException("record of the heap's sections");
        } else {
            release = bottomIndicesField - start <= geometry.words(13) ? Release.V8_2 : Release.V8_3;
        }
    }

    Release release() {
        return release;
    }

    /** The struct, up to the end of the top index. */
    Range extent() {
        return extent;
    }

    /** The fields before the free lists. */
    Range head() {
        return head;
    }

    /** From 8.2, the fields that keep the tables of finalizers, links, toggle references and descriptors. */
    Range tableFields() {
        return new Range(release.keepsTablesInArrays() ? sectionCountField : head.end(), head.end());
    }

    /** The address of the count of bytes allocated since the last collection. */
    long allocationCounter() {
        return release.keepsTablesInArrays()
                ? bottomIndicesField - geometry.words(5)
                : head.start() + geometry.words(8);
    }

    long bytesSinceCollection() {
        return memory.word(allocationCounter());
    }

    /** The bytes of the objects, and of their entries, that the last collection queued for finalization. */
    long bytesFinalized() {
        return memory.word(allocationCounter() + geometry.words(2));
    }

    long bytesFreedSinceCollection() {
        return memory.word(freedCounter());
    }

    long freedCounter() {
        return allocationCounter() + geometry.words(3);
    }

    long largeCounter() {
        return allocationCounter() - geometry.words(release.keepsTablesInArrays() ? 4 : 3);
    }

    /** From 8.2, the field with the first of the headers that are not in use; otherwise 0. */
    long spareHeadersField() {
        return bottomIndicesField == 0 ? 0 : bottomIndicesField + geometry.words(3);
    }

    Range markStack() {
        return markStackField == 0
                ? Range.EMPTY
                : new Range(memory.word(markStackField), memory.word(markStackField + geometry.word()));
    }

    /** The field that holds the mark stack's end; empty if it cannot be found. */
    Range markStackLimit() {
        return Range.ofLength(markStackField + geometry.word(), markStackField == 0 ? 0 : geometry.word());
    }

    /** From 8.2, the collecting thread's share of a parallel mark, if that field holds an address; otherwise 0. */
    long parallelMarkStack() {
        long address = memory.word(emptyIndexField + geometry.words(2));
        return release.keepsTablesInArrays() && memory.mappingAt(address) != null ? address : 0;
    }

    /** The bytes that the last collection kept, weighted by the work of marking them. Their place varies in 8.3. */
    OptionalLong weightedBytesInUse() {
        if (markStackField == 0 || release == Release.V8_3) {
            return OptionalLong.empty();
        }
        long scanned = memory.word(markStackField + geometry.words(3));
        return OptionalLong.of(2 * scanned + memory.word(markStackField + geometry.words(4)) / 4);
    }

    /** Whether a mark phase is under way. Before 8.2 that shows only while the mark stack has entries. */
    boolean isMarking() {
        long entries = markStack().length() / geometry.words(2);
        long sizeField = entries == 0 ? 0 : fieldWith(new Range(emptyIndexField, sectionCountField), entries);
        if (release.keepsTablesInArrays() && sizeField != 0) {
            return memory.unsigned(sizeField + geometry.word(), 4) != 0;
        }
        return entries != 0 && markStack().contains(memory.word(markStackField + geometry.words(2)));
    }

    /** The mask of a DYNAMIC_POINTER_MASK build: a run of low ones that follows the mark stack's fields. */
    Pointers.Mask dynamicMask() {
        for (long field = markStackField;
                release == Release.V8_3 && field != 0 && field < emptyIndexField;
                field += 8) {
            long bits = geometry.word() == 8 ? memory.word(field) : 0;
            if (bits > 0 && Long.bitCount(bits) >= 36 && Long.bitCount((bits | (bits - 1)) + 1) == 1) {
                return new Pointers.Mask(bits, (int) memory.unsigned(field + 8, 1) & 15);
            }
        }
        return Pointers.Mask.NONE;
    }

    /** The table of valid offsets follows the free lists, the size map and, if there are any, the object maps. */
    long validOffsetsTable(KindTable kinds, StoredMarks marks) {
        long arrays = kinds.builtInKinds(geometry) + (marks.byGranule() ? 1L : 0L);
        return head.end() + geometry.words(arrays * geometry.sizeClasses() + geometry.maxSmall() + 1);
    }

    BitSet validOffsets(KindTable kinds, StoredMarks marks) {
        long table = validOffsetsTable(kinds, marks);
        byte[] flags = memory.bytes(table, geometry.block());
        BitSet valid = new BitSet();
        for (int offset = 0; offset < flags.length; offset++) {
            if (flags[offset] != 1 && (offset == 0 || flags[offset] != 0)) {
                throw new LayoutException("table of valid offsets");
            }
            valid.set(offset, flags[offset] == 1);
        }
        return valid;
    }

    /** The count follows the table's capacity, a power of two. It is one behind while a section is being added. */
    private long findSectionCount(int sections) {
        long found = 0;
        for (long field = emptyIndexField + geometry.words(3); field < head.end(); field += geometry.word()) {
            long capacity = memory.word(field - geometry.word());
            long count = memory.word(field);
            boolean fits = Long.bitCount(capacity) == 1 && capacity >= 32 && capacity <= Math.max(32, 2L * sections);
            if (found == 0 && fits && count > 0 && (count == sections || count == sections - 1)) {
                found = field;
            }
        }
        return found;
    }

    /** The mark stack's start and limit are neighbours, a power of two apart, and its top follows them. */
    private long findMarkStack() {
        for (long field = head.start() + geometry.words(FIRST_POINTER);
                field + geometry.words(2) < emptyIndexField;
                field += geometry.word()) {
            long start = memory.word(field);
            long limit = memory.word(field + geometry.word());
            long top = memory.word(field + geometry.words(2));
            boolean sized = limit - start >= geometry.words(2L * MIN_MARK_STACK) && Long.bitCount(limit - start) == 1;
            if (sized && top >= start - geometry.words(2) && top <= limit && memory.mappingAt(start) != null) {
                return field;
            }
        }
        return 0;
    }

    private long firstFieldIn(Set<Long> values) {
        for (long field = head.start() + geometry.words(FIRST_POINTER);
                field < emptyIndexField;
                field += geometry.word()) {
            if (values.contains(memory.word(field))) {
                return field;
            }
        }
        return 0;
    }

    private long lastFieldWith(Range fields, long value) {
        long[] last = {0};
        memory.forEachWordIn(fields, Range.ofLength(value, 1), (field, _) -> last[0] = field);
        return last[0];
    }

    private long fieldWith(Range fields, long value) {
        for (long field = fields.start(); field < fields.end(); field += geometry.word()) {
            if (memory.wordOr(field, ~value) == value) {
                return field;
            }
        }
        return 0;
    }
}
