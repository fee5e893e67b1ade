package dev.gclens.image.manifest;

import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;
import dev.gclens.image.SnapshotException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The objects as a manifest lists them, in flat tables because there may be millions. */
final class ObjectDrafts {
    private static final int MAX_OBJECTS = 200_000_000;

    private final ManifestText text;

    /** Types may be declared after the objects, so their names are numbered in the order of first use. */
    private final Map<String, Integer> typeNumbers = new HashMap<>();

    private long[] addresses = new long[64];
    private long[] sizes = new long[64];
    private int[] types = new int[64];
    private int[] lines = new int[64];
    private int count;

    ObjectDrafts(ManifestText text) {
        this.text = text;
    }

    void readObject() throws IOException {
        if (count == MAX_OBJECTS) {
            throw text.mistake("there are over " + MAX_OBJECTS + " objects, the limit: describe a smaller heap");
        }
        if (count == addresses.length) {
            addresses = Arrays.copyOf(addresses, 2 * count);
            sizes = Arrays.copyOf(sizes, 2 * count);
            types = Arrays.copyOf(types, 2 * count);
            lines = Arrays.copyOf(lines, 2 * count);
        }
        lines[count] = text.object(List.of("address", "type"), field -> {
            switch (field) {
                case "address" -> addresses[count] = text.number();
                case "size" -> sizes[count] = text.number();
                case "type" -> types[count] = typeNumbers.computeIfAbsent(text.text(), _ -> typeNumbers.size());
                default -> throw text.unknown(field, "address, size or type");
            }
        });
        count++;
    }

    ObjectTable finish(List<TypeDraft> declared, Memory memory) {
        int[] indexOfNumber = resolveTypes(declared);
        long[] leastSizes = declared.stream()
                .mapToLong(type -> type.leastSize(memory.wordSize()))
                .toArray();
        long[] sorted = Arrays.copyOf(addresses, count);
        Arrays.sort(sorted);
        long[] sortedSizes = new long[count];
        int[] sortedTypes = new int[count];
        for (int i = 0; i < count; i++) {
            int type = indexOfNumber[types[i]];
            if (type < 0) {
                throw mistake(i, "has a type that is not declared: add it to \"types\"");
            }
            long size = sizes[i] != 0 ? sizes[i] : declared.get(type).size();
            int id = Arrays.binarySearch(sorted, addresses[i]);
            if (size < leastSizes[type]) {
                throw mistake(i, "needs a size of at least " + leastSizes[type] + ": give it or its type one");
            }
            if (sortedSizes[id] != 0 || (id + 1 < count && sorted[id + 1] < addresses[i] + size)) {
                throw mistake(i, "overlaps another: check its size, and list it once");
            }
            if (!memory.has(addresses[i], size)) {
                throw mistake(i, "lies outside the saved memory: add a region for it");
            }
            sortedSizes[id] = size;
            sortedTypes[id] = type;
        }
        return new ObjectTable(sorted, sortedSizes, sortedTypes);
    }

    private int[] resolveTypes(List<TypeDraft> declared) {
        Map<String, Integer> indices = new HashMap<>();
        for (TypeDraft type : declared) {
            if (indices.putIfAbsent(type.name(), indices.size()) != null) {
                throw text.mistake(type.line(), "the type " + type.name() + " is declared twice: rename one");
            }
        }
        int[] indexOfNumber = new int[typeNumbers.size()];
        typeNumbers.forEach((name, number) -> indexOfNumber[number] = indices.getOrDefault(name, -1));
        return indexOfNumber;
    }

    private SnapshotException mistake(int object, String predicate) {
        return text.mistake(lines[object], "the object at " + Addresses.hex(addresses[object]) + " " + predicate);
    }
}
