package dev.gclens.image.elf;

import dev.gclens.image.Addresses;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** One ELF note. What its type means depends on its name. */
public record Note(String name, int type, MemorySegment bytes) {
    private static final int HEADER_SIZE = 12;

    /** The notes in a segment, up to the first that does not fit. */
    static List<Note> parse(MemorySegment segment, int alignment) {
        List<Note> notes = new ArrayList<>();
        long offset = 0;
        while (offset + HEADER_SIZE <= segment.byteSize()) {
            long nameSize = Fields.unsigned32(segment, offset);
            long size = Fields.unsigned32(segment, offset + 4);
            long start = Addresses.alignUp(offset + HEADER_SIZE + nameSize, alignment);
            if (nameSize == 0 || start + size > segment.byteSize()) {
                break;
            }
            String name = Fields.text(segment.asSlice(offset + HEADER_SIZE, nameSize), 0);
            notes.add(new Note(name, Fields.signed32(segment, offset + 8), segment.asSlice(start, size)));
            offset = Addresses.alignUp(start + size, alignment);
        }
        return notes;
    }
}
