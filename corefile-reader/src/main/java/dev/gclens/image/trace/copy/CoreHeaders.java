package dev.gclens.image.trace.copy;

import dev.gclens.image.Addresses;
import dev.gclens.image.Architecture;
import dev.gclens.image.Range;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.ProgramHeader;
import dev.gclens.image.trace.linux.LiveMapping;
import dev.gclens.image.trace.linux.ProcessMemory;
import java.util.List;

/** Writes the front of a core: the ELF header, the segment table and the notes. The segments follow it, in order. */
final class CoreHeaders {
    /** From this many segments on, their count stands in a section header. */
    private static final int PN_XNUM = 0xffff;

    private final Architecture architecture;
    private final boolean is64Bit;
    private final int headerSize;
    private final int entrySize;
    private final int sectionSize;
    private final StructureBuilder front;

    private CoreHeaders(Architecture architecture) {
        this.architecture = architecture;
        this.is64Bit = architecture.wordSize() == 8;
        this.headerSize = is64Bit ? 64 : 52;
        this.entrySize = is64Bit ? 56 : 32;
        this.sectionSize = is64Bit ? 64 : 40;
        this.front = new StructureBuilder(architecture.wordSize());
    }

    /** A whole number of pages. */
    static byte[] of(Architecture architecture, List<Segment> segments, byte[] notes) {
        return new CoreHeaders(architecture).write(segments, notes);
    }

    private byte[] write(List<Segment> segments, byte[] notes) {
        int count = segments.size() + 1;
        int sections = count >= PN_XNUM ? 1 : 0;
        int tableOffset = headerSize + sections * sectionSize;
        front.add(new byte[] {0x7f, 'E', 'L', 'F', (byte) (is64Bit ? 2 : 1), 1, 1})
                .padTo(16);
        front.number(ElfFile.CORE, 2).number(architecture.elfMachine(), 2).number(1, 4);
        front.words(0, tableOffset, (long) sections * headerSize).number(0, 4).number(headerSize, 2);
        front.number(entrySize, 2).number(Math.min(count, PN_XNUM), 2);
        front.number(sectionSize, 2).number(sections, 2).number(0, 2);
        if (sections > 0) {
            front.number(0, 8).words(0, 0, 0, 1).number(0, 4).number(count, 4).words(0, 0);
        }

        long notesOffset = tableOffset + (long) count * entrySize;
        addEntry(ProgramHeader.NOTE, 0, notesOffset, Range.EMPTY, notes.length, 4);
        long offset = Addresses.alignUp(notesOffset + notes.length, ProcessMemory.PAGE);
        for (Segment segment : segments) {
            int flags = flags(segment.region());
            addEntry(ProgramHeader.LOAD, flags, offset, segment.range(), segment.savedLength(), ProcessMemory.PAGE);
            offset += segment.savedLength();
        }
        return front.add(notes).align(ProcessMemory.PAGE).toBytes();
    }

    private void addEntry(int type, int flags, long offset, Range range, long fileSize, long alignment) {
        front.number(type, 4).number(flags, is64Bit ? 4 : 0);
        front.words(offset, range.start(), 0, fileSize, range.length());
        front.number(flags, is64Bit ? 0 : 4).words(alignment);
    }

    private static int flags(LiveMapping region) {
        return (region.isReadable() ? 4 : 0) | (region.isWritable() ? 2 : 0) | (region.isExecutable() ? 1 : 0);
    }
}
