package dev.gclens.model.bdwgc;

import dev.gclens.image.Range;
import dev.gclens.model.heap.CellLayout;
import java.util.HashMap;
import java.util.Map;

/** Interprets mark descriptors: which words of a cell the collector scans. The low two bits select the form. */
final class Descriptors {
    static final int TAG = 3;
    static final int LENGTH = 0;
    static final int BITMAP = 1;
    static final int PROCEDURE = 2;
    static final int PER_OBJECT = 3;

    private static final int PROCEDURE_BITS = 6;

    /** How far below a gcj kind's negative descriptor the vtable offset is biased. */
    private static final int INDIRECT_BIAS = 16;

    /** Real descriptors nest two or three deep; this bounds damaged ones. */
    private static final int MAX_DEPTH = 12;

    // The nodes that describe a typed array.
    private static final int LEAF = 1;
    private static final int ARRAY = 2;
    private static final int SEQUENCE = 3;

    private final Tables tables;
    private final Geometry geometry;
    private final int arrayProcedure;
    private final long extendedBitmaps;
    private final Map<Long, CellLayout> layouts = new HashMap<>();

    Descriptors(Tables tables) {
        this.tables = tables;
        this.geometry = tables.geometry();
        int typed = tables.kinds().typedKind(geometry);
        this.arrayProcedure = typed < 0
                ? -1
                : procedureOf(tables.kinds().kinds().get(typed + 1).descriptor());
        this.extendedBitmaps = typed < 0 ? 0 : findExtendedBitmaps();
    }

    /** The table of bitmaps too long for one descriptor, a cell of the heap; 0 if there is none. */
    long extendedBitmaps() {
        return extendedBitmaps;
    }

    CellLayout layout(long descriptor) {
        return layouts.computeIfAbsent(descriptor, key -> (base, size, offset) -> next(key, base, size, offset, 0));
    }

    private long next(long descriptor, long base, long size, long offset, int depth) {
        if (depth > MAX_DEPTH) {
            return CellLayout.OPAQUE;
        }
        return switch ((int) descriptor & TAG) {
            case LENGTH -> offset + geometry.word() <= descriptor ? offset : CellLayout.END;
            case BITMAP -> nextInBitmap(Long.reverse(descriptor - BITMAP) >>> (64 - geometry.wordBits()), 0, offset);
            case PROCEDURE -> nextByProcedure(descriptor, base, size, offset, depth);
            default -> nextPerObject(geometry.signed(descriptor), base, size, offset, depth);
        };
    }

    private long nextPerObject(long descriptor, long base, long size, long offset, int depth) {
        long holder = base + descriptor - PER_OBJECT;
        if (descriptor < 0) {
            long vtable = tables.field(base, 0);
            if (vtable == 0) {
                return CellLayout.END;
            }
            holder = vtable - descriptor - INDIRECT_BIAS + PER_OBJECT;
        }
        return tables.memory().has(holder, geometry.word())
                ? next(tables.field(holder, 0), base, size, offset, depth + 1)
                : CellLayout.OPAQUE;
    }

    private long nextByProcedure(long descriptor, long base, long size, long offset, int depth) {
        int procedure = procedureOf(descriptor);
        if (procedure == arrayProcedure) {
            long last = size - geometry.word();
            long node = tables.field(base + last, 0);
            if (node == 0) {
                return CellLayout.END;
            }
            long slot = nextInNode(node, base, offset, depth + 1);
            return slot == CellLayout.END || slot > last ? last : slot;
        }
        if (procedure == arrayProcedure - 1 && extendedBitmaps != 0) {
            return nextInExtendedBitmap(descriptor >>> (2 + PROCEDURE_BITS), size, offset);
        }
        return CellLayout.OPAQUE;
    }

    /** Each entry of the table has a word of the bitmap, and a flag that says whether the next entry goes on. */
    private long nextInExtendedBitmap(long firstEntry, long size, long offset) {
        long span = geometry.words(geometry.wordBits());
        long entry = extendedBitmaps + geometry.words(2 * firstEntry);
        for (long origin = 0; origin < size; origin += span, entry += geometry.words(2)) {
            long slot = nextInBitmap(tables.field(entry, 0), origin, offset);
            if (slot >= 0 || (tables.field(entry, 1) & 0xFF) == 0) {
                return slot;
            }
        }
        return CellLayout.END;
    }

    /** The lowest bit stands for the word at {@code origin}. */
    private long nextInBitmap(long bits, long origin, long offset) {
        long passed = Math.max(0, offset - origin) / geometry.word();
        long left = passed < 64 ? bits & -1L << passed : 0;
        return left == 0 ? CellLayout.END : origin + geometry.words(Long.numberOfTrailingZeros(left));
    }

    private long nextInNode(long node, long base, long offset, int depth) {
        long tag = depth > MAX_DEPTH ? 0 : tables.field(node, 0);
        if (tag == SEQUENCE) {
            long first = tables.field(node, 1);
            long length = lengthOf(first, depth + 1);
            long slot = offset < length ? nextInNode(first, base, offset, depth + 1) : CellLayout.END;
            return slot != CellLayout.END
                    ? slot
                    : moved(
                            nextInNode(tables.field(node, 2), base + length, Math.max(0, offset - length), depth + 1),
                            length);
        }
        if (tag != LEAF && tag != ARRAY) {
            return CellLayout.OPAQUE;
        }
        long stride = tag == LEAF ? tables.field(node, 1) : lengthOf(tables.field(node, 2), depth + 1);
        long count = tables.field(node, tag == LEAF ? 2 : 1);
        long element = stride <= 0 ? count : offset / stride;
        // Elements are alike, so if the rest of this one and all of the next have no slot, none has.
        for (long last = Math.min(count, element + 2); element < last; element++) {
            long start = element * stride;
            long within = Math.max(0, offset - start);
            long slot = tag == LEAF
                    ? next(tables.field(node, 3), base + start, stride, within, depth + 1)
                    : nextInNode(tables.field(node, 2), base + start, within, depth + 1);
            if (slot != CellLayout.END) {
                return moved(slot, start);
            }
        }
        return CellLayout.END;
    }

    private long lengthOf(long node, int depth) {
        return switch (depth > MAX_DEPTH ? 0 : (int) tables.field(node, 0)) {
            case LEAF -> tables.field(node, 1) * tables.field(node, 2);
            case ARRAY -> tables.field(node, 1) * lengthOf(tables.field(node, 2), depth + 1);
            case SEQUENCE -> lengthOf(tables.field(node, 1), depth + 1) + lengthOf(tables.field(node, 2), depth + 1);
            default -> 0;
        };
    }

    private static long moved(long slot, long distance) {
        return slot < 0 || distance < 0 ? slot : slot + distance;
    }

    private static int procedureOf(long descriptor) {
        return (int) (descriptor >>> 2) & ((1 << PROCEDURE_BITS) - 1);
    }

    /** The table is a pointer-free cell. Its capacity, 100 doubled some times, is kept beside the pointer to it. */
    private long findExtendedBitmaps() {
        long[] found = {0};
        for (Range holders : tables.tableHolders()) {
            tables.memory().forEachWord(holders, (slot, table) -> {
                long entries = tables.cellSizeAt(table, KindTable.POINTER_FREE) / geometry.words(2);
                for (int position = -3; position <= 3 && entries > 0; position++) {
                    long capacity = tables.field(slot, position);
                    boolean doubled = capacity % 100 == 0 && Long.bitCount(capacity / 100) == 1;
                    found[0] = doubled && capacity <= entries && entries < 2 * capacity ? table : found[0];
                }
            });
        }
        return found[0];
    }
}
