package dev.gclens.cli;

import dev.gclens.image.SnapshotException;
import dev.gclens.image.open.Snapshots;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the snapshots that the arguments of {@code check} stand for. */
final class SnapshotFiles {

    private static final List<String> ENDINGS =
            List.of(".core", ".gz", ".tgz", ".xz", ".zst", ".lz4", ".bz2", ".tar", ".zip");

    /** As the kernel, systemd, Valgrind and people name them. */
    private static final Pattern NAMED_LIKE_CORE = Pattern.compile("(?i)(.*[^a-z]|vg)?core(dump)?([^a-z].*)?");

    /** So short a file may be a core that was cut before it could be told. */
    private static final int ELF_MAGIC_BYTES = 4;

    private SnapshotFiles() {}

    /** The failure's message, made to say which of several snapshots it is about. */
    static String naming(Path snapshot, SnapshotException failure) {
        String message = String.valueOf(failure.getMessage());
        return message.contains(snapshot.toString()) ? message : snapshot + ": " + message;
    }

    /** Each argument, or the snapshots in and below it if it is a folder that is not a snapshot itself. */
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
        try (Stream<Path> entries = Files.walk(folder.resolve("."))) {
            List<Path> snapshots = new ArrayList<>();
            Set<Path> rawSnapshots = new HashSet<>();
            for (Path entry : entries.skip(1)
                    .map(entry -> folder.resolve(folder.resolve(".").relativize(entry)))
                    .sorted()
                    .toList()) {
                // The files of a raw snapshot are its own.
                if (rawSnapshots.stream().noneMatch(entry::startsWith) && isSnapshot(entry)) {
                    snapshots.add(entry);
                    if (Files.isDirectory(entry)) {
                        rawSnapshots.add(entry);
                    }
                }
            }
            if (snapshots.isEmpty()) {
                throw new UsageException(
                        folder + " holds no core, packed core or raw snapshot: name the snapshot itself");
            }
            return snapshots;
        } catch (IOException failure) {
            throw UsageException.cannot("read " + folder, failure);
        } catch (UncheckedIOException failure) {
            throw UsageException.cannot("read all of " + folder, Objects.requireNonNull(failure.getCause()));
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
        try {
            return Snapshots.looksLikeOne(path)
                    || (NAMED_LIKE_CORE.matcher(name).matches() && Files.size(path) < ELF_MAGIC_BYTES);
        } catch (IOException unreadable) {
            return true;
        }
    }
}
