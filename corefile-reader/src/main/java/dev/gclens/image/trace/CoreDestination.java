package dev.gclens.image.trace;

import dev.gclens.image.SnapshotException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

/** Refuses a place for a core before any process is stopped or started for it. */
public final class CoreDestination {
    private CoreDestination() {}

    public static void require(Path file) {
        // The core replaces what has its name, which must never happen to a device or to a link such as /dev/stdout.
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new SnapshotException(file + " is not a regular file: give the name of a file for the core");
        }
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new SnapshotException(folder + " is not a folder that you can write to: put the core elsewhere");
        }
    }
}
