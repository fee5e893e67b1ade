package dev.gclens.cli;

import dev.gclens.image.SnapshotException;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.open.Snapshots;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the snapshots that the arguments of {@code check} stand for. */
final class SnapshotFiles {

    private static final List<String> ENDINGS =
            List.of(".core", ".gz", ".tgz", ".xz", ".zst", ".lz4", ".bz2", ".tar", ".zip");

    private SnapshotFiles() {}

    /** The failure's message, made to say which of several snapshots it is about. */
    static String naming(Path snapshot, SnapshotException failure) {
        String message = String.valueOf(failure.getMessage());
        return message.contains(snapshot.toString()) ? message : snapshot + ": " + message;
    }

    /** Each argument, or the snapshots in it if it is a folder that is not a snapshot itself. */
    static List<Path> expand(List<Path> arguments) {
        Set<Path> snapshots = new LinkedHashSet<>();
        for (Path argument : arguments) {
            if (Files.isDirectory(argument) && !isSnapshot(argument)) {
                snapshots.addAll(inFolder(argument));
            } else {
                snapshots.add(argument);
            }
        }
        return List.copyOf(snapshots);
    }

    private static List<Path> inFolder(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> snapshots =
                    entries.filter(SnapshotFiles::isSnapshot).sorted().toList();
            if (snapshots.isEmpty()) {
                throw new UsageException(
                        folder + " holds no core, packed core or raw snapshot: name the snapshot itself");
            }
            return snapshots;
        } catch (IOException failure) {
            throw UsageException.cannot("read " + folder, failure);
        }
    }

    /** The name counts too, so that an empty core is reported and not passed over. So is a file that cannot be read. */
    private static boolean isSnapshot(Path path) {
        if (!Files.isRegularFile(path)) {
            return Files.isRegularFile(path.resolve(Snapshots.MANIFEST_NAME));
        }
        String name = path.getFileName().toString();
        if (name.matches("core(\\.\\d+)?") || ENDINGS.stream().anyMatch(name::endsWith)) {
            return true;
        }
        try (Arena arena = Arena.ofConfined()) {
            return ElfFile.parse(ElfFile.map(path, arena))
                    .filter(elf -> elf.type() == ElfFile.CORE)
                    .isPresent();
        } catch (IOException unreadable) {
            return true;
        }
    }
}
