package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Type;
import dev.gclens.image.symbol.Symbols;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Names a {@code std.mem.Allocator} by the function that it allocates with, and finds an arena's memory. */
final class ZigAllocators {
    static final String ARENA = "heap.arena_allocator.ArenaAllocator";

    private static final int MAX_ARENA_BUFFERS = 4096;
    private static final Map<String, String> USUAL_NAMES = Map.of(
            "PageAllocator", "page_allocator",
            "CAllocator", "c_allocator",
            "SmpAllocator", "smp_allocator",
            "rawCAlloc", "raw_c_allocator");

    private final Store store;
    private final Symbols symbols;
    private final Extents extents;
    private final Map<Long, String> nameByTable = new HashMap<>();

    ZigAllocators(Store store, Symbols symbols, Extents extents) {
        this.store = store;
        this.symbols = symbols;
        this.extents = extents;
    }

    /** Empty if the owner has no such field, or no symbol names the function. */
    String name(@Nullable Field allocator, long owner) {
        Field table = allocator == null ? null : Field.of(allocator.type(), "vtable");
        if (allocator == null || table == null) {
            return "";
        }
        // The table's first entry is alloc: fields of one alignment keep their order.
        return nameByTable.computeIfAbsent(
                table.read(store, owner + allocator.offset()),
                address -> symbols.at(store.word(address))
                        .map(alloc -> owner(alloc.name()))
                        .orElse(""));
    }

    /** Each buffer of an arena begins with its size and a link to the link of the next. */
    @Nullable
    ContainerLayout arena(Type type) {
        Field first = Field.of(type, "state", "buffer_list", "first");
        Field used = Field.of(type, "state", "end_index");
        Type bytes = type.sibling("u8").orElse(null);
        if (first == null || used == null || bytes == null) {
            return null;
        }
        Field child = Field.of(type, "child_allocator");
        int word = store.wordSize();
        return address -> {
            List<Contents.Buffer> buffers = new ArrayList<>();
            long length = 0;
            long capacity = 0;
            for (long link = first.read(store, address); buffers.size() < MAX_ARENA_BUFFERS; link = store.word(link)) {
                long size = store.word(link - word);
                long end = used.read(store, address);
                long inUse = buffers.isEmpty() && end != Store.MISSING ? end + 2L * word : size;
                Region region = extents.stated(link - word, bytes, inUse, size);
                if (region == null) {
                    break;
                }
                buffers.add(new Contents.Buffer(address + first.offset(), ".state.buffer_list", region));
                length += inUse;
                capacity += size;
            }
            return new Contents(type, address, length, capacity, name(child, address), buffers);
        };
    }

    /** {@code heap.PageAllocator.alloc} belongs to {@code page_allocator}, and {@code main.gcAlloc} only to itself. */
    private static String owner(String function) {
        String path = function.endsWith(".alloc") ? function.substring(0, function.lastIndexOf('.')) : function;
        String plain = path.indexOf('(') < 0 ? path : path.substring(0, path.indexOf('('));
        String name = plain.substring(plain.lastIndexOf('.') + 1);
        return USUAL_NAMES.getOrDefault(name, name);
    }
}
