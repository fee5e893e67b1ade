package dev.gclens.image.open;

import dev.gclens.image.ImageOptions;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.core.CoreReader;
import dev.gclens.image.elf.ElfFile;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.List;

/** Opens snapshots. */
public final class Snapshots {
    private Snapshots() {}

    /** The process in a snapshot. The caller closes it. */
    public static ProcessImage open(Path path, ImageOptions options) {
        Arena arena = Arena.ofShared();
        try {
            ElfFile core = ElfFile.parse(ElfFile.map(path, arena))
                    .filter(elf -> elf.type() == ElfFile.CORE)
                    .orElseThrow(() -> new SnapshotException(path + " is not a core: give a core dump"));
            return CoreReader.read(core)
                    .assemble(options, List.of(path.toAbsolutePath().resolveSibling("")), arena);
        } catch (IOException failure) {
            arena.close();
            throw new SnapshotException(path + " cannot be read: check the name and its permissions", failure);
        }
    }
}
