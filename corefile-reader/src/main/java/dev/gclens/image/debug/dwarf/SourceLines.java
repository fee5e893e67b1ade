package dev.gclens.image.debug.dwarf;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Files and lines, from libdw where it accepts a unit's line table and otherwise from {@link LineTable}. */
final class SourceLines {
    private static final int DEEPEST_NESTING = 32;

    private final String path;
    private final Map<Long, Optional<LineTable>> ownTables = new HashMap<>();

    SourceLines(String path) {
        this.path = path;
    }

    SourceLine at(Die unit, long address) {
        long row = Libdw.dwarf_getsrc_die(unit.struct, address);
        int[] line = new int[1];
        if (row != 0 && Libdw.dwarf_lineno(row, line) == 0) {
            return new SourceLine(resolve(unit, Libdw.dwarf_linesrc(row, 0, 0)), line[0]);
        }
        SourceLine own = ownTable(unit).map(table -> table.at(address)).orElse(SourceLine.UNKNOWN);
        return new SourceLine(resolve(unit, own.file()), own.line());
    }

    /** The place that two attributes of an entry give. */
    SourceLine of(Die entry, int fileAttribute, int lineAttribute) {
        Die holder = entry;
        for (int depth = 0; holder != null && depth < DEEPEST_NESTING; depth++) {
            long index = holder.number(fileAttribute, -1);
            if (index >= 0) {
                return new SourceLine(file(holder.unit(), index), (int) entry.number(lineAttribute, 0));
            }
            holder = holder.reference(Attribute.ZIG_PARENT);
        }
        return new SourceLine("", (int) entry.number(lineAttribute, 0));
    }

    private String file(Die unit, long index) {
        long[] files = new long[1];
        if (Libdw.dwarf_getsrcfiles(unit.struct, files, new long[1]) == 0) {
            return resolve(unit, Libdw.dwarf_filesrc(files[0], index, 0, 0));
        }
        return resolve(unit, ownTable(unit).map(table -> table.file(index)).orElse(""));
    }

    private static String resolve(Die unit, @Nullable String file) {
        if (file == null || file.isEmpty()) {
            return "";
        }
        String folder = unit.text(Attribute.COMPILATION_FOLDER);
        return file.startsWith("/") || !folder.startsWith("/") ? file : folder + "/" + file;
    }

    private Optional<LineTable> ownTable(Die unit) {
        return ownTables.computeIfAbsent(
                unit.identity(),
                _ -> Language.of(unit) == Language.ZIG
                        ? LineTable.read(Path.of(path), unit.number(Attribute.LINE_TABLE, -1))
                        : Optional.empty());
    }
}
