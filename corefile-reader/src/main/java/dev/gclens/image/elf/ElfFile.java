package dev.gclens.image.elf;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gclens.image.Architecture;
import dev.gclens.image.Memory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * An ELF file, or the first page of one as a process mapped it. Of a table or segment that reaches past the end, only
 * the part that is there is given.
 */
public final class ElfFile {
    public static final int EXECUTABLE = 2;
    public static final int SHARED_OBJECT = 3;
    public static final int CORE = 4;

    private static final int MAGIC = 0x464c457f;
    private static final int LARGEST_HEADER = 64;
    private static final int MANY_SEGMENTS = 0xffff;
    private static final int NO_BITS = 8;
    private static final int BUILD_ID = 3;

    private final MemorySegment bytes;
    private final int wordSize;

    private ElfFile(MemorySegment bytes, int wordSize) {
        this.bytes = bytes;
        this.wordSize = wordSize;
    }

    public static boolean hasMagic(MemorySegment bytes) {
        return bytes.byteSize() >= 4 && Fields.signed32(bytes, 0) == MAGIC;
    }

    /** Empty unless the bytes begin with a little-endian ELF header. */
    public static Optional<ElfFile> parse(MemorySegment bytes) {
        if (bytes.byteSize() < LARGEST_HEADER || !hasMagic(bytes) || bytes.get(JAVA_BYTE, 5) != 1) {
            return Optional.empty();
        }
        int elfClass = bytes.get(JAVA_BYTE, 4);
        return elfClass == 1 || elfClass == 2 ? Optional.of(new ElfFile(bytes, 4 * elfClass)) : Optional.empty();
    }

    /** Maps a file for the life of {@code arena}. Empty unless it is a regular, readable ELF file. */
    public static Optional<ElfFile> open(Path file, Arena arena) {
        if (!Files.isRegularFile(file)) {
            return Optional.empty();
        }
        try {
            return parse(map(file, arena));
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }

    /** A whole file, read-only. */
    public static MemorySegment map(Path file, Arena arena) throws IOException {
        try (FileChannel channel = FileChannel.open(file)) {
            return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
        }
    }

    public MemorySegment bytes() {
        return bytes;
    }

    public int wordSize() {
        return wordSize;
    }

    public int type() {
        return Fields.unsigned16(bytes, 16);
    }

    public int machine() {
        return Fields.unsigned16(bytes, 18);
    }

    public Optional<Architecture> architecture() {
        for (Architecture known : Architecture.values()) {
            if (known.elfMachine() == machine() && known.wordSize() == wordSize) {
                return Optional.of(known);
            }
        }
        return Optional.empty();
    }

    public long entry() {
        return word(24);
    }

    public long programHeaderOffset() {
        return word(24 + wordSize);
    }

    /** How many program headers the file claims to have. */
    public long programHeaderCount() {
        int count = headerCount(2);
        if (count != MANY_SEGMENTS) {
            return count;
        }
        MemorySegment first = sectionHeader(0);
        if (first.byteSize() == sectionHeaderSize()) {
            return Fields.unsigned32(first, 12 + 4L * wordSize);
        }
        // The true count was at the end of a file that is cut short. The kernel puts the notes right after the table.
        List<ProgramHeader> notes = programHeaders(1);
        return notes.isEmpty() ? count : (notes.getFirst().offset() - programHeaderOffset()) / programHeaderSize();
    }

    /** Reads the table anew on each call. */
    public List<ProgramHeader> programHeaders() {
        return programHeaders(programHeaderCount());
    }

    public Optional<ProgramHeader> programHeader(int type) {
        for (ProgramHeader header : programHeaders()) {
            if (header.type() == type) {
                return Optional.of(header);
            }
        }
        return Optional.empty();
    }

    public MemorySegment bytes(ProgramHeader header) {
        return Fields.part(bytes, header.offset(), header.fileSize());
    }

    /** The notes of one PT_NOTE segment. */
    public List<Note> notes(ProgramHeader header) {
        return Note.parse(bytes(header), header.alignment() == 8 ? 8 : 4);
    }

    /** In lower-case hex, or empty if there is none. */
    public String buildId() {
        for (ProgramHeader header : programHeaders()) {
            if (header.type() == ProgramHeader.NOTE) {
                for (Note note : notes(header)) {
                    if (note.type() == BUILD_ID && note.name().equals("GNU")) {
                        return HexFormat.of()
                                .formatHex(Fields.part(note.bytes(), 0, 64).toArray(JAVA_BYTE));
                    }
                }
            }
        }
        return "";
    }

    /** In the order of their indices. Reads the table anew on each call. */
    public List<Section> sections() {
        MemorySegment namesHeader = sectionHeader(headerCount(5));
        if (namesHeader.byteSize() < sectionHeaderSize()) {
            return List.of();
        }
        MemorySegment names = sectionBytes(namesHeader);
        List<Section> sections = new ArrayList<>();
        for (int i = 0; i < headerCount(4) && sectionHeader(i).byteSize() == sectionHeaderSize(); i++) {
            MemorySegment header = sectionHeader(i);
            sections.add(new Section(
                    Fields.text(names, Fields.unsigned32(header, 0)),
                    Fields.signed32(header, 4),
                    Memory.word(header, 8L + wordSize, wordSize),
                    Fields.signed32(header, 8 + 4L * wordSize),
                    sectionBytes(header)));
        }
        return sections;
    }

    public Optional<Section> section(String name) {
        return sections().stream()
                .filter(section -> section.name().equals(name))
                .findFirst();
    }

    private List<ProgramHeader> programHeaders(long count) {
        int size = programHeaderSize();
        MemorySegment table = Fields.part(bytes, programHeaderOffset(), count * size);
        List<ProgramHeader> headers = new ArrayList<>();
        for (long at = 0; at + size <= table.byteSize(); at += size) {
            headers.add(new ProgramHeader(
                    Fields.signed32(table, at),
                    Fields.signed32(table, at + (wordSize == 8 ? 4 : 24)),
                    Memory.word(table, at + wordSize, wordSize),
                    Memory.word(table, at + 2L * wordSize, wordSize),
                    Memory.word(table, at + 4L * wordSize, wordSize),
                    Memory.word(table, at + 5L * wordSize, wordSize),
                    Memory.word(table, at + size - wordSize, wordSize)));
        }
        return headers;
    }

    private MemorySegment sectionHeader(int index) {
        long table = word(24 + 2L * wordSize);
        return Fields.part(bytes, table <= 0 ? -1 : table + (long) index * sectionHeaderSize(), sectionHeaderSize());
    }

    private MemorySegment sectionBytes(MemorySegment header) {
        long size = Fields.signed32(header, 4) == NO_BITS ? 0 : Memory.word(header, 8 + 3L * wordSize, wordSize);
        return Fields.part(bytes, Memory.word(header, 8 + 2L * wordSize, wordSize), size);
    }

    /** One of the six 16-bit fields that end the header, from e_ehsize to e_shstrndx. */
    private int headerCount(int index) {
        return Fields.unsigned16(bytes, 28 + 3L * wordSize + 2L * index);
    }

    private int programHeaderSize() {
        return wordSize == 8 ? 56 : 32;
    }

    private int sectionHeaderSize() {
        return wordSize == 8 ? 64 : 40;
    }

    private long word(long offset) {
        return Memory.word(bytes, offset, wordSize);
    }
}
