package dev.gclens.image.manifest;

import dev.gclens.image.Mapping;
import dev.gclens.image.Mapping.Content;
import dev.gclens.image.Range;
import dev.gclens.image.elf.ElfFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads a manifest's regions, and maps the files that hold their bytes. */
final class RegionReader {
    private final ManifestText text;
    private final Path folder;
    private final Arena arena;
    private final Map<Path, MemorySegment> files = new HashMap<>();
    private final TreeMap<Long, Mapping> mappings = new TreeMap<>();
    private long unusedBytes;

    private static final class Draft {
        long start;
        long size = -1;
        long offset;

        @Nullable
        MemorySegment file;

        Content content = Content.SAVED;
        boolean writable = true;
        boolean executable;

        @Nullable
        String path;

        long pathOffset;
    }

    RegionReader(ManifestText text, Path folder, Arena arena) {
        this.text = text;
        this.folder = folder;
        this.arena = arena;
    }

    List<Mapping> mappings() {
        return List.copyOf(mappings.values());
    }

    void readRegion() throws IOException {
        Draft draft = new Draft();
        int line = text.object(List.of("start"), field -> {
            switch (field) {
                case "start" -> draft.start = text.number();
                case "size" -> draft.size = text.number();
                case "file" -> draft.file = readFile();
                case "offset" -> draft.offset = text.number();
                case "content" -> draft.content = readContent();
                case "writable" -> draft.writable = text.flag();
                case "executable" -> draft.executable = text.flag();
                case "path" -> draft.path = text.text();
                case "path_offset" -> draft.pathOffset = text.number();
                default ->
                    throw text.unknown(
                            field, "start, size, file, offset, content, writable, executable, path or path_offset");
            }
        });
        MemorySegment bytes = bytes(draft, line);
        Range range = Range.ofLength(draft.start, draft.size < 0 ? bytes.byteSize() : draft.size);
        Map.Entry<Long, Mapping> neighbour = mappings.lowerEntry(range.end());
        if (neighbour != null && neighbour.getValue().range().overlaps(range)) {
            throw text.mistake(
                    line, "the region overlaps " + neighbour.getValue().range() + ": list each byte once");
        }
        if (!range.isEmpty()) {
            mappings.put(
                    range.start(),
                    new Mapping(
                            range,
                            draft.writable,
                            draft.executable,
                            draft.content,
                            bytes,
                            draft.path,
                            draft.pathOffset,
                            OptionalLong.empty()));
        }
    }

    /** The bytes of the file that the current value names. It must lie in the manifest's folder, links and all. */
    MemorySegment readFile() throws IOException {
        String name = text.text();
        try {
            Path file = folder.resolve(name).toRealPath();
            if (!file.startsWith(folder.toRealPath()) || !Files.isRegularFile(file)) {
                throw text.mistake(name + " is not a regular file within the manifest's folder: put it there");
            }
            MemorySegment bytes = files.get(file);
            if (bytes == null) {
                bytes = ElfFile.map(file, arena);
                files.put(file, bytes);
                unusedBytes += bytes.byteSize();
            }
            return bytes;
        } catch (IOException | InvalidPathException unreadable) {
            throw text.mistake(name + " cannot be read: keep it beside the manifest, in a folder or an archive");
        }
    }

    private Content readContent() throws IOException {
        return switch (text.text()) {
            case "zeros" -> Content.UNTOUCHED;
            case "missing" -> Content.MISSING;
            default -> throw text.mistake("there is no content \"" + text.text() + "\": use zeros or missing");
        };
    }

    private MemorySegment bytes(Draft draft, int line) {
        MemorySegment file = draft.file;
        if ((file != null) != (draft.content == Content.SAVED) || (file == null && draft.size < 0)) {
            throw text.mistake(line, "the region needs either \"file\", or \"content\" and \"size\"");
        }
        if (file == null) {
            return MemorySegment.NULL;
        }
        long size = draft.size < 0 ? Math.max(0, file.byteSize() - draft.offset) : draft.size;
        if (draft.offset + size > file.byteSize()) {
            throw text.mistake(
                    line,
                    "the region needs " + (draft.offset + size) + " bytes of its file, which has " + file.byteSize()
                            + ": write it whole, or list the rest as missing");
        }
        unusedBytes -= size;
        if (unusedBytes < 0) {
            throw text.mistake(line, "the region uses bytes of its file that another uses too: give it an \"offset\"");
        }
        return file.asSlice(draft.offset, size);
    }

    /** The real paths of the files read so far. */
    Set<Path> files() {
        return Set.copyOf(files.keySet());
    }
}
