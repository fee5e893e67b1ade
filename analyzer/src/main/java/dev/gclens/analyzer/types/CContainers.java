package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Member;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The vector of libstdc++ and of libc++, and the struct of a pointer, a count and a capacity that C programs write for themselves. */
record CContainers(Store store, Extents extents) {
    private static final List<String> LENGTHS = List.of("len", "length", "count", "used", "n", "top", "size");
    private static final List<String> CAPACITIES = List.of("cap", "capacity", "allocated", "alloc", "max");

    /** An expression treats these as the pointer that they hold. */
    static boolean isSmartPointer(Type type) {
        return type.definedName().startsWith("unique_ptr<")
                || type.definedName().startsWith("shared_ptr<");
    }

    @Nullable
    ContainerLayout vector(Type type) {
        if (!type.definedName().startsWith("vector<")) {
            return null;
        }
        Field first =
                Optional.ofNullable(Field.of(type, "_M_impl", "_M_start")).orElseGet(() -> Field.of(type, "__begin_"));
        if (first == null || !first.type().isPointer() || type.definedName().startsWith("vector<bool")) {
            return null;
        }
        Field last = new Field(first.offset() + store.wordSize(), first.type());
        Field limit = new Field(last.offset() + store.wordSize(), first.type());
        Type element = first.type().target();
        return address -> {
            long start = first.read(store, address);
            long used = last.read(store, address);
            long room = limit.read(store, address);
            long size = Math.max(1, element.size());
            long length = (used - start) / size;
            // Optimised code may keep the pointer and drop the rest.
            Region region = used == Store.MISSING
                    ? extents.guessed(start, element)
                    : extents.stated(start, element, length, room == Store.MISSING ? length : (room - start) / size);
            return contents(type, address, first, "", region);
        };
    }

    /** Only the members' names say that they belong together, so all that this finds is a guess. */
    @Nullable
    ContainerLayout counted(Type type) {
        List<Member> pointers = new ArrayList<>();
        for (Member member : type.members()) {
            if (member.type().kind() == TypeKind.POINTER) {
                pointers.add(member);
            }
        }
        Field length = integerNamed(type, LENGTHS);
        if (pointers.size() != 1 || length == null) {
            return null;
        }
        Member pointer = pointers.getFirst();
        Type element = pointer.type().target();
        Field capacity = integerNamed(type, CAPACITIES);
        // Without a capacity, the count may as well be that of a linked list.
        if (Scalars.isByte(element) || (capacity == null && !element.isPointer())) {
            return null;
        }
        Field items = new Field(pointer.offset(), pointer.type());
        String label = "." + pointer.name();
        return address -> {
            long start = items.read(store, address);
            long used = length.read(store, address);
            // Nor need it be an array's length: a hash table counts its entries, which lie all over its buckets.
            long room = capacity == null ? used : capacity.read(store, address);
            Region region = extents.stated(start, element, used, room);
            if (region == null || !isFilledFromStart(region) || (capacity == null && extents.isAllocated(start))) {
                return null;
            }
            return contents(
                    type, address, items, label, Region.elements(start, element, used, room, Math.min(1, used)));
        };
    }

    private boolean isFilledFromStart(Region region) {
        long checked = region.element().isPointer() ? Math.min(region.length(), 64) : 0;
        for (long index = 0; index < checked; index++) {
            if (store.word(region.startOf(index)) == 0) {
                return false;
            }
        }
        return true;
    }

    private static @Nullable Field integerNamed(Type type, List<String> names) {
        for (String name : names) {
            Field field = Field.of(type, name);
            if (field != null && field.type().kind() == TypeKind.INTEGER) {
                return field;
            }
        }
        return null;
    }

    private static @Nullable Contents contents(
            Type type, long address, Field items, String label, @Nullable Region region) {
        if (region == null) {
            return null;
        }
        List<Contents.Buffer> buffers = List.of(new Contents.Buffer(address + items.offset(), label, region));
        return new Contents(type, address, region.length(), region.indexOf(region.end()), "", buffers);
    }
}
