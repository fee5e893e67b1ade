package dev.gclens.analyzer.types;

import dev.gclens.image.Mapping;
import dev.gclens.image.Range;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.dwarf.Language;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides how much memory a pointer or a container's fields stand for. */
record Extents(Store store, Allocations allocations) {
    /** An allocator may round a request up by this much, and a collector adds a byte first. */
    private static final long ROUNDING = 16;

    private static final long SMALLEST_PAGE = 4096;

    /** The elements of a container, or null if they do not fit where they are said to lie. They may be freed. */
    @Nullable
    Region stated(long start, Type element, long length, long capacity) {
        long size = element.size();
        if (size == 0 || length < 0 || length > capacity || capacity == 0 || capacity > Long.MAX_VALUE / 4 / size) {
            return null;
        }
        Region region = Region.elements(start, element, length, capacity, Region.ALL);
        if (!isData(start)) {
            return null;
        }
        Optional<Range> allocation = allocations.at(start);
        boolean fits = allocation.isPresent()
                ? region.end() <= allocation.get().end()
                : store.memory().has(start, capacity * size);
        return fits ? region : null;
    }

    /** As many elements as there is room for, of which only the first is proven. Null if not even that one fits. */
    @Nullable
    Region guessed(long start, Type element) {
        if (element.size() == 0 || !isUsable(start)) {
            return null;
        }
        Optional<Range> allocation = allocations.at(start);
        if (allocation.isEmpty()) {
            return new Region(start, start + element.size(), element, Region.Shape.OPEN_ELEMENTS, 1, 1, null, 0);
        }
        long count = (allocation.get().end() - start) / element.size();
        return count == 0 ? null : Region.elements(start, element, count, count, 1);
    }

    /** What a plain pointer points to. Null if there is nothing there to give a type to. */
    @Nullable
    Region pointee(long start, Layout target, Region.Shape shape) {
        Type type = target.type();
        long size = type.size();
        if ((size == 0 && !target.isFlexible()) || !isUsable(start)) {
            return null;
        }
        Range allocation = allocations.at(start).orElse(null);
        if (allocation == null) {
            boolean open = shape == Region.Shape.POINTEE && size > 0 && start % SMALLEST_PAGE == 0;
            return open && (type.language() != Language.ZIG || type.isPointer())
                    ? guessed(start, type)
                    : Region.single(start, start + size, type, shape, true);
        }
        long room = allocation.end() - start;
        if (room < size) {
            return null;
        }
        if (target.isFlexible()) {
            return Region.single(start, allocation.end(), type, shape, true);
        }
        // A cursor into an array of pointers most often stands on the slot that is to be written next.
        boolean isCursor = type.isPointer() && start != allocation.start();
        return shape == Region.Shape.POINTEE && mayBeArray(target, start == allocation.start(), room)
                ? Region.elements(start, type, room / size, room / size, 1)
                : Region.single(start, start + size, type, shape, !isCursor);
    }

    boolean isAllocated(long address) {
        return allocations.at(address).isPresent();
    }

    private static boolean mayBeArray(Layout target, boolean atStart, long room) {
        Type type = target.type();
        if (Scalars.isByte(type)) {
            return true;
        }
        if (!atStart || room < 2 * type.size() || target.isPolymorphic()) {
            return false;
        }
        if (type.language() == Language.ZIG) {
            // LLVM describes a many-item pointer as a single one.
            return type.isPointer() && room > ROUNDING;
        }
        // A type that links to its own kind is more often the header of something larger than an array's element.
        return type.members().isEmpty()
                || (room - type.size() > ROUNDING && (!target.isLinked() || room >= 8 * type.size()));
    }

    private boolean isUsable(long address) {
        return isData(address) && !allocations.isFreed(address);
    }

    /**
     * Memory that cannot be written cannot come to refer to the heap. A collector may protect its own pages, though.
     */
    private boolean isData(long address) {
        Mapping mapping = store.memory().mappingAt(address);
        return mapping != null
                && (mapping.writable() || mapping.path() == null)
                && mapping.content() != Mapping.Content.MISSING;
    }
}
