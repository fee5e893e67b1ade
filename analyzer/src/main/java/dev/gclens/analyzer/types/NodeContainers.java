package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The containers of libstdc++ and libc++ that keep each element in a node, or in a block, whose pointers have no useful type.
 * Their layouts are fixed by the libraries' ABI. Each is read only as far as it agrees with its own count.
 */
record NodeContainers(Store store, Extents extents) {
    private static final Pattern NAME =
            Pattern.compile("(?:std::)?(?:__\\w+::)?(_Rb_tree|__tree|_Hashtable|__hash_table|list|deque)<.*");
    private static final long MOST_NODES = 1 << 22;
    private static final int DEQUE_BYTES = 512;
    private static final int LIBCXX_DEQUE_BYTES = 4096;
    private static final Pattern IMPLEMENTATION =
            Pattern.compile("(std::)?(__\\w+::)?(_Rb_tree|__tree|_Hashtable|__hash_table)<");

    /** The member of a map or a set that has all its data, which a name need not mention. */
    static boolean isImplementation(Type type) {
        return IMPLEMENTATION.matcher(type.definedName()).lookingAt();
    }

    @Nullable
    ContainerLayout of(Type type) {
        Matcher name = NAME.matcher(type.definedName());
        List<Type> arguments = name.matches() ? type.templateArguments() : List.of();
        if (arguments.size() < 2) {
            return null;
        }
        int word = store.wordSize();
        boolean isLibcxx = Field.of(type, "__end_") != null || Field.of(type, "__map_") != null;
        boolean isStandard = isLibcxx || Field.of(type, "_M_impl") != null;
        Type first = arguments.getFirst();
        Field header = Field.of(type, "_M_impl", "_M_header");
        return switch (name.group(1)) {
            case "_Rb_tree" ->
                header == null
                        ? null
                        : at -> tree(
                                type,
                                at,
                                at + header.offset() + word,
                                at + header.offset() + 4L * word,
                                2,
                                arguments.get(1));
            case "__tree" ->
                type.size() != 3L * word ? null : at -> tree(type, at, at + word, at + 2L * word, 0, unwrapped(first));
            case "_Hashtable" -> at -> chain(type, at, at + 2L * word, at + 3L * word, 0, word, arguments.get(1));
            case "__hash_table" ->
                at -> chain(type, at, at + 2L * word, at + 3L * word, 0, 2L * word, unwrapped(first));
            case "list" ->
                !isStandard || type.size() != 3L * word
                        ? null
                        : at -> chain(
                                type,
                                at,
                                at + (isLibcxx ? word : 0),
                                at + 2L * word,
                                isLibcxx ? word : 0,
                                2L * word,
                                first);
            case "deque" ->
                !isStandard || first.size() == 0
                        ? null
                        : at -> isLibcxx ? libcxxDeque(type, at, first) : deque(type, at, first);
            default -> null;
        };
    }

    /** libc++ wraps a map's pair in a struct of one member. */
    private static Type unwrapped(Type value) {
        return value.definedName().matches("(std::__1::)?__(hash_)?value_type<.*")
                        && value.members().size() == 1
                ? value.members().getFirst().type()
                : value;
    }

    /** A node has four words before its value, of which two from {@code left} on are its children. */
    private @Nullable Contents tree(Type type, long address, long root, long count, int left, Type element) {
        int word = store.wordSize();
        long length = store.word(count);
        List<@Nullable Region> values = new ArrayList<>();
        Deque<Long> above = new ArrayDeque<>();
        for (long node = store.word(root);
                (node > 0 || !above.isEmpty()) && values.size() + above.size() <= Math.min(length, MOST_NODES); ) {
            if (node > 0) {
                above.push(node);
                node = store.word(node + (long) left * word);
            } else {
                values.add(extents.stated(above.element() + 4L * word, element, 1, 1));
                node = store.word(above.pop() + (left + 1L) * word);
            }
        }
        return contents(type, address, root, length, values);
    }

    private @Nullable Contents chain(
            Type type, long address, long head, long count, long next, long value, Type element) {
        long length = store.word(count);
        List<@Nullable Region> values = new ArrayList<>();
        for (long node = store.word(head);
                node > 0 && values.size() < Math.min(length, MOST_NODES);
                node = store.word(node + next)) {
            values.add(extents.stated(node + value, element, 1, 1));
        }
        return contents(type, address, head, length, values);
    }

    /** After the map and its size come two iterators, each of an element, the ends of its block, and its place in the map. */
    private @Nullable Contents deque(Type type, long address, Type element) {
        int word = store.wordSize();
        long perBlock = Math.max(1, DEQUE_BYTES / element.size());
        long firstBlock = store.word(address + 5L * word);
        long blocks = (store.word(address + 9L * word) - firstBlock) / word;
        long start = (store.word(address + 2L * word) - store.word(address + 3L * word)) / element.size();
        long end = blocks * perBlock
                + (store.word(address + 6L * word) - store.word(address + 7L * word)) / element.size();
        return blocks(type, address, firstBlock, perBlock, start, end - start, element);
    }

    private @Nullable Contents libcxxDeque(Type type, long address, Type element) {
        int word = store.wordSize();
        long perBlock = Math.max(16, LIBCXX_DEQUE_BYTES / element.size());
        return blocks(
                type,
                address,
                store.word(address + word),
                perBlock,
                store.word(address + 4L * word),
                store.word(address + 5L * word),
                element);
    }

    private @Nullable Contents blocks(
            Type type, long address, long map, long perBlock, long start, long length, Type element) {
        List<@Nullable Region> values = new ArrayList<>();
        for (long index = start;
                start >= 0 && length <= MOST_NODES && index < start + length;
                index = (index / perBlock + 1) * perBlock) {
            long count = Math.min(perBlock - index % perBlock, start + length - index);
            long block = store.word(map + index / perBlock * store.wordSize());
            values.add(extents.stated(block + index % perBlock * element.size(), element, count, count));
        }
        return contents(type, address, address, length, values);
    }

    private static @Nullable Contents contents(
            Type type, long address, long slot, long length, List<@Nullable Region> values) {
        List<Contents.Buffer> buffers = new ArrayList<>();
        long found = 0;
        for (Region region : values) {
            if (region == null) {
                return null;
            }
            buffers.add(new Contents.Buffer(slot, "", region.numberedFrom(found)));
            found += region.length();
        }
        return found == length && length > 0 ? new Contents(type, address, length, length, "", buffers) : null;
    }
}
