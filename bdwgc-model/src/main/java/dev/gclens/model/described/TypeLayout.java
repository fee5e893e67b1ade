package dev.gclens.model.described;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.manifest.ObjectType;
import dev.gclens.model.heap.CellLayout;
import java.util.Arrays;
import java.util.List;

/** The words that one type declares to be references. */
final class TypeLayout implements CellLayout {
    /** An array that is longer than this may lie in memory that was never written, and is worth a look. */
    private static final long LONG_ARRAY = 1 << 16;

    private final Memory memory;
    private final long[] fields;
    private final long[] elementFields;
    private final long arrayOffset;
    private final long elementSize;

    TypeLayout(ObjectType type, Memory memory) {
        ObjectType.Elements elements = type.elements().orElse(new ObjectType.Elements(0, 1, List.of()));
        this.memory = memory;
        this.fields = sorted(type.references());
        this.elementFields = sorted(elements.references());
        this.arrayOffset = elements.offset();
        this.elementSize = elements.size();
    }

    @Override
    public long nextSlot(long base, long size, long offset) {
        long field = firstFrom(fields, offset);
        long inArray = elementFields.length == 0 ? END : inArray(size, pastZeros(base, size, offset));
        return field == END || inArray == END ? Math.max(field, inArray) : Math.min(field, inArray);
    }

    private long inArray(long size, long offset) {
        long from = Math.max(0, offset - arrayOffset);
        long element = from / elementSize;
        long field = firstFrom(elementFields, from % elementSize);
        if (field == END) {
            element++;
            field = elementFields[0];
        }
        return element < (size - arrayOffset) / elementSize ? arrayOffset + element * elementSize + field : END;
    }

    private long pastZeros(long base, long size, long offset) {
        Mapping mapping = size > LONG_ARRAY ? memory.mappingAt(base + offset) : null;
        return mapping == null || mapping.hasBytes() ? offset : mapping.end() - base;
    }

    private static long firstFrom(long[] offsets, long least) {
        int found = Arrays.binarySearch(offsets, least);
        int index = found >= 0 ? found : -found - 1;
        return index < offsets.length ? offsets[index] : END;
    }

    private static long[] sorted(List<Long> offsets) {
        return offsets.stream().mapToLong(Long::longValue).sorted().toArray();
    }
}
