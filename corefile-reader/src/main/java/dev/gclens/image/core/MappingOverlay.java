package dev.gclens.image.core;

import dev.gclens.image.Mapping;
import dev.gclens.image.Range;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/** Mappings under construction, where a later one replaces what it covers, as with MAP_FIXED. */
final class MappingOverlay {
    private final TreeMap<Long, Mapping> byStart = new TreeMap<>();

    Collection<Mapping> mappings() {
        return byStart.values();
    }

    List<Mapping> mappingsIn(Range range) {
        if (range.isEmpty()) {
            return List.of();
        }
        Map.Entry<Long, Mapping> below = byStart.lowerEntry(range.start());
        long from = below != null && below.getValue().end() > range.start() ? below.getKey() : range.start();
        return new ArrayList<>(byStart.subMap(from, range.end()).values());
    }

    void put(Mapping mapping) {
        if (mapping.range().isEmpty()) {
            return;
        }
        for (Mapping old : mappingsIn(mapping.range())) {
            byStart.remove(old.start());
            keep(old, new Range(old.start(), mapping.start()));
            keep(old, new Range(mapping.end(), old.end()));
        }
        byStart.put(mapping.start(), mapping);
    }

    private void keep(Mapping old, Range part) {
        if (part.isEmpty()) {
            return;
        }
        long skipped = part.start() - old.start();
        MemorySegment bytes = old.hasBytes() ? old.bytes().asSlice(skipped, part.length()) : old.bytes();
        long fileOffset = old.path() == null ? 0 : old.fileOffset() + skipped;
        OptionalLong resident = skipped == 0 ? old.residentBytes() : OptionalLong.empty();
        byStart.put(
                part.start(),
                new Mapping(
                        part,
                        old.writable(),
                        old.executable(),
                        old.content(),
                        bytes,
                        old.path(),
                        fileOffset,
                        resident));
    }
}
