package dev.gclens.image.symbol;

import dev.gclens.image.Range;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.Fields;
import java.lang.foreign.MemorySegment;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/** Where a module's functions begin and end, by the descriptions in {@code .eh_frame}, which a stripped file has too. */
final class FunctionBounds {
    /** A description begins with its length, the way back to its parent, and its function's relative start and length. */
    private static final int HEAD = 16;

    private final NavigableMap<Long, Long> ends = new TreeMap<>();

    FunctionBounds(ElfFile file, long bias) {
        file.sections().stream()
                .filter(section -> section.name().equals(".eh_frame"))
                .forEach(section -> {
                    MemorySegment bytes = section.bytes();
                    for (long at = 0;
                            at + HEAD <= bytes.byteSize();
                            at += Integer.BYTES + Fields.unsigned32(bytes, at)) {
                        if (Fields.unsigned32(bytes, at) != 0 && Fields.unsigned32(bytes, at + 4) != 0) {
                            long start = bias + section.address() + at + 8 + Fields.signed32(bytes, at + 8);
                            ends.put(start, start + Fields.unsigned32(bytes, at + 12));
                        }
                    }
                });
    }

    Optional<Range> at(long address) {
        return Optional.ofNullable(ends.floorEntry(address))
                .map(function -> new Range(function.getKey(), function.getValue()))
                .filter(function -> function.contains(address));
    }
}
