package dev.gclens.analyzer.types;

import dev.gclens.image.Range;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.dwarf.Language;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of memory that holds values of one type.
 *
 * @param end past the spare capacity, or past a flexible array member
 * @param length how many elements, from the first, may be in use
 * @param proven how many elements, from the first, are certainly of this type and in the state that the length implies
 * @param occupied for a hash table, which indices are in use
 * @param firstIndex what an expression calls its first element, if it is one of several parts of a container
 */
record Region(
        long start,
        long end,
        Type element,
        Shape shape,
        long length,
        long proven,
        @Nullable LongPredicate occupied,
        long firstIndex) {
    static final long ALL = Long.MAX_VALUE;

    /** How an expression goes on from the one that leads to a region. */
    enum Shape {
        /** A variable, or what a reference refers to: {@code .member}. */
        VALUE,
        /** What a pointer points to: {@code ->member}. */
        POINTEE,
        /** {@code [3].member}. */
        ELEMENTS,
        /** Elements in a raw mapping, where nothing says how many follow the first. */
        OPEN_ELEMENTS
    }

    static Region single(long start, long end, Type type, Shape shape, boolean proven) {
        return new Region(start, end, type, shape, 1, proven ? ALL : 0, null, 0);
    }

    static Region elements(long start, Type element, long length, long capacity, long proven) {
        return new Region(start, start + capacity * element.size(), element, Shape.ELEMENTS, length, proven, null, 0);
    }

    Region occupiedWhere(LongPredicate test) {
        return new Region(start, end, element, shape, length, proven, test, firstIndex);
    }

    /** The same region, reached through a guess unless {@code certain}. */
    Region provenIf(boolean certain) {
        return certain ? this : new Region(start, end, element, shape, length, 0, occupied, firstIndex);
    }

    Region numberedFrom(long index) {
        return new Region(start, end, element, shape, length, proven, occupied, index);
    }

    Range range() {
        return new Range(start, end);
    }

    boolean contains(long address) {
        return address >= start && address < end;
    }

    boolean isIndexed() {
        return shape == Shape.ELEMENTS || shape == Shape.OPEN_ELEMENTS;
    }

    long indexOf(long address) {
        return isIndexed() ? (address - start) / element.size() : 0;
    }

    long startOf(long index) {
        return start + index * element.size();
    }

    long endOf(long index) {
        return isIndexed() ? startOf(index + 1) : end;
    }

    boolean isInUse(long index) {
        return (index < length || shape == Shape.OPEN_ELEMENTS) && (occupied == null || occupied.test(index));
    }

    /** Whether this is text or raw storage, in which values of other types may lie. */
    boolean isBytes() {
        return Scalars.isByte(element.kind() == TypeKind.ARRAY ? element.target() : element);
    }

    String typeName() {
        return shape == Shape.ELEMENTS ? element.name() + "[]" : element.name();
    }

    /** A record with nothing but zeros after it is alone, however much room it has. */
    boolean isArray(Store store) {
        boolean isGuessed =
                proven <= 1 && length == indexOf(end) && !element.members().isEmpty() && length > 1;
        return shape == Shape.ELEMENTS && (!isGuessed || store.memory().anyWord(new Range(startOf(1), end), _ -> true));
    }

    /** The same whichever typedef a pointer to it uses. */
    String objectName(Store store) {
        boolean hasTag = element.language() == Language.C
                && element.kind() == TypeKind.STRUCT
                && !element.definedName().isEmpty();
        return (hasTag ? "struct " + element.definedName() : element.name()) + (isArray(store) ? "[]" : "");
    }

    Region aloneUnlessArray(Store store) {
        return shape != Shape.ELEMENTS || isArray(store)
                ? this
                : single(start, startOf(1), element, Shape.POINTEE, proven > 0);
    }
}
