package dev.gclens.image.debug.dwarf;

import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.Fields;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * A DWARF 5 line table (section 6.2) as Zig's own back end writes it. libdw rejects those for their vendor extensions;
 * this reads only the forms that Zig uses, and passes over the opcodes that it does not know.
 */
final class LineTable {
    private static final int PATH = 1;
    private static final int FOLDER_INDEX = 2;

    /** The file of a row that ends a sequence. */
    private static final int NO_FILE = -1;

    private record Row(long file, int line) {}

    private final ByteBuffer in;
    private final MemorySegment strings;
    private final List<String> files;
    private final TreeMap<Long, Row> rows = new TreeMap<>();

    private LineTable(ByteBuffer in, MemorySegment strings) {
        this.in = in;
        this.strings = strings;
        in.limit(in.getInt() + Integer.BYTES);
        if (in.getShort() != 5) {
            throw new IllegalArgumentException("not version 5");
        }
        skip(2);
        int program = in.getInt() + in.position();
        int instructionSize = unsigned8();
        skip(2);
        int lineBase = in.get();
        int lineRange = unsigned8();
        byte[] operandCounts = new byte[unsigned8() - 1];
        in.get(operandCounts);
        files = paths(paths(List.of()));
        in.position(program);
        run(instructionSize, lineBase, lineRange, operandCounts);
    }

    static Optional<LineTable> read(Path path, long offset) {
        try {
            ElfFile file = ElfFile.open(path, Arena.ofAuto()).orElseThrow();
            MemorySegment table =
                    file.section(".debug_line").orElseThrow().bytes().asSlice(offset);
            MemorySegment strings =
                    file.section(".debug_line_str").orElseThrow().bytes();
            return Optional.of(new LineTable(table.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN), strings));
        } catch (RuntimeException damaged) {
            // The buffer checks every read, so damage of any kind ends here.
            return Optional.empty();
        }
    }

    SourceLine at(long address) {
        Map.Entry<Long, Row> row = rows.floorEntry(address);
        return row == null || row.getValue().file() == NO_FILE
                ? SourceLine.UNKNOWN
                : new SourceLine(file(row.getValue().file()), row.getValue().line());
    }

    String file(long index) {
        return index >= 0 && index < files.size() ? files.get((int) index) : "";
    }

    /** Reads the table of folders, or that of files given the folders. */
    private List<String> paths(List<String> folders) {
        long[] format = new long[2 * unsigned8()];
        for (int i = 0; i < format.length; i++) {
            format[i] = leb128(false);
        }
        List<String> paths = new ArrayList<>();
        for (long left = leb128(false); left > 0 && format.length > 0; left--) {
            String name = "";
            String folder = "";
            for (int i = 0; i < format.length; i += 2) {
                long value = operand(format[i + 1]);
                if (format[i] == PATH) {
                    name = Fields.text(strings, value);
                } else if (format[i] == FOLDER_INDEX) {
                    folder = folders.get((int) value) + "/";
                }
            }
            paths.add(name.startsWith("/") ? name : folder + name);
        }
        return paths;
    }

    private long operand(long form) {
        return switch ((int) form) {
            case 0x05 /* data2 */ -> Short.toUnsignedInt(in.getShort());
            case 0x0b /* data1 */ -> unsigned8();
            case 0x0f /* udata */ -> leb128(false);
            case 0x1f /* line_strp */ -> Integer.toUnsignedLong(in.getInt());
            default -> throw new IllegalArgumentException("unknown form");
        };
    }

    private void run(int instructionSize, int lineBase, int lineRange, byte[] operandCounts) {
        int firstSpecial = operandCounts.length + 1;
        long address = 0;
        long file = 1;
        int line = 1;
        while (in.hasRemaining()) {
            int opcode = unsigned8();
            if (opcode >= firstSpecial) {
                address += (long) instructionSize * ((opcode - firstSpecial) / lineRange);
                line += lineBase + (opcode - firstSpecial) % lineRange;
                rows.put(address, new Row(file, line));
                continue;
            }
            switch (opcode) {
                case 0 /* extended */ -> {
                    int length = Math.toIntExact(leb128(false));
                    int extended = length > 0 ? in.get(in.position()) : 0;
                    if (extended == 1 /* end_sequence */) {
                        rows.putIfAbsent(address, new Row(NO_FILE, 0));
                        address = 0;
                        file = 1;
                        line = 1;
                    } else if (extended == 2 /* set_address */) {
                        int at = in.position() + 1;
                        address = length > Long.BYTES ? in.getLong(at) : Integer.toUnsignedLong(in.getInt(at));
                    }
                    skip(Math.max(0, length));
                }
                case 1 /* copy */ -> rows.put(address, new Row(file, line));
                case 2 /* advance_pc */ -> address += instructionSize * leb128(false);
                case 3 /* advance_line */ -> line += (int) leb128(true);
                case 4 /* set_file */ -> file = leb128(false);
                case 8 /* const_add_pc */ -> address += (long) instructionSize * ((255 - firstSpecial) / lineRange);
                case 9 /* fixed_advance_pc */ -> address += Short.toUnsignedInt(in.getShort());
                default -> {
                    for (int i = 0; i < operandCounts[opcode - 1]; i++) {
                        leb128(false);
                    }
                }
            }
        }
    }

    private long leb128(boolean signed) {
        long value = 0;
        int shift = 0;
        int part;
        do {
            part = unsigned8();
            value |= (long) (part & 0x7f) << shift;
            shift += 7;
        } while (part >= 0x80);
        return signed && (part & 0x40) != 0 && shift < Long.SIZE ? value | -1L << shift : value;
    }

    private int unsigned8() {
        return Byte.toUnsignedInt(in.get());
    }

    private void skip(int bytes) {
        in.position(in.position() + bytes);
    }
}
