package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Member;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The slices and containers of Zig's standard library. Offsets come from debug information: Zig reorders fields. */
record ZigContainers(Store store, Extents extents, ZigAllocators allocators) {
    /** The bit of a hash table's metadata byte that says that its slot is in use. */
    private static final int USED = 0x80;

    @Nullable
    ContainerLayout of(Type type) {
        String name = type.definedName();
        if (name.startsWith("[]") || name.startsWith("[:")) {
            return list(type, "", Field.of(type, "ptr"), Field.of(type, "len"), Field.of(type, "len"));
        }
        if (isInstance(name, "array_list.")) {
            Field items = Field.of(type, "items", "ptr");
            return list(type, ".items", items, Field.of(type, "items", "len"), Field.of(type, "capacity"));
        }
        if (isInstance(name, "hash_map.HashMap(")) {
            return map(type, Field.of(type, "unmanaged"));
        }
        if (isInstance(name, "hash_map.HashMapUnmanaged(")) {
            return map(type, new Field(0, type));
        }
        if (isInstance(name, "multi_array_list.MultiArrayList(")) {
            return columns(type);
        }
        return name.equals(ZigAllocators.ARENA) ? allocators.arena(type) : null;
    }

    private static boolean isInstance(String name, String generic) {
        return name.startsWith(generic) && name.endsWith(")");
    }

    private @Nullable ContainerLayout list(
            Type type, String label, @Nullable Field items, @Nullable Field length, @Nullable Field capacity) {
        if (items == null || length == null || capacity == null) {
            return null;
        }
        Field allocator = Field.of(type, "allocator");
        return address -> {
            long start = items.read(store, address);
            long used = length.read(store, address);
            long room = capacity.read(store, address);
            // Optimised code may keep the pointer and drop the rest.
            boolean lost = Store.isMadeUp(address) && used == Store.MISSING;
            Region region = lost
                    ? extents.guessed(start, items.type().target())
                    : extents.stated(start, items.type().target(), used, room == Store.MISSING ? used : room);
            if (region == null) {
                return null;
            }
            List<Contents.Buffer> buffers = List.of(new Contents.Buffer(address + items.offset(), label, region));
            long total = region.indexOf(region.end());
            return new Contents(type, address, region.length(), total, allocators.name(allocator, address), buffers);
        };
    }

    /** One allocation holds a header (values, keys, capacity), a byte for each slot, the keys and the values. */
    private @Nullable ContainerLayout map(Type type, @Nullable Field table) {
        Field metadata = table == null ? null : Field.of(table.type(), "metadata");
        Field size = table == null ? null : Field.of(table.type(), "size");
        List<Optional<Type>> arguments = type.arguments(store.wordSize());
        if (table == null || metadata == null || size == null || arguments.size() < 2) {
            return null;
        }
        Field allocator = Field.of(type, "allocator");
        int word = store.wordSize();
        return address -> {
            long owner = address + table.offset();
            long flags = metadata.read(store, owner);
            long capacity = store.number(flags - word, Integer.BYTES);
            long length = size.read(store, owner);
            if (Long.bitCount(capacity) != 1
                    || length > capacity
                    || !store.memory().has(flags, capacity)) {
                return null;
            }
            List<Contents.Buffer> buffers = new ArrayList<>();
            for (int i = 0; i < 2; i++) {
                long start = store.word(flags - (3L - i) * word);
                Type element = arguments.get(1 - i).orElse(null);
                Region region = element == null ? null : extents.stated(start, element, capacity, capacity);
                if (region != null) {
                    buffers.add(new Contents.Buffer(
                            owner + metadata.offset(),
                            i == 0 ? ".values" : ".keys",
                            region.occupiedWhere(index -> (store.number(flags + index, 1) & USED) != 0)));
                }
            }
            return new Contents(
                    type, address, Math.max(0, length), capacity, allocators.name(allocator, address), buffers);
        };
    }

    /** The columns follow each other by falling alignment, which is also how a struct's fields are laid out. */
    private @Nullable ContainerLayout columns(Type type) {
        Field bytes = Field.of(type, "bytes");
        Field length = Field.of(type, "len");
        Field capacity = Field.of(type, "capacity");
        Type row = type.arguments(store.wordSize()).stream()
                .findFirst()
                .flatMap(first -> first)
                .orElse(null);
        if (bytes == null || length == null || capacity == null || row == null || row.kind() != TypeKind.STRUCT) {
            return null;
        }
        List<Member> columns = new ArrayList<>(row.members());
        columns.sort(Comparator.comparingLong(Member::offset));
        return address -> {
            long start = bytes.read(store, address);
            long used = length.read(store, address);
            long room = capacity.read(store, address);
            List<Contents.Buffer> buffers = new ArrayList<>();
            for (Member column : columns) {
                Region region = extents.stated(start, column.type(), used, room);
                if (region != null) {
                    buffers.add(
                            new Contents.Buffer(address + bytes.offset(), ".items(." + column.name() + ")", region));
                }
                start += room * column.type().size();
            }
            return new Contents(type, address, used, room, "", buffers);
        };
    }
}
