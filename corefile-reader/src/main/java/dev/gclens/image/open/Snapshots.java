package dev.gclens.image.open;

import dev.gclens.image.ImageOptions;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Progress;
import dev.gclens.image.SnapshotException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** Opens a core or a raw snapshot: plain, packed or in an archive, from a file, a pipe or standard input. */
public final class Snapshots {
    /** The file that makes a folder a raw snapshot. */
    public static final String MANIFEST_NAME = "manifest.json";

    private static final String STANDARD_INPUT = "-";

    private Snapshots() {}

    /** The process in a snapshot. The caller closes it. */
    public static ProcessImage open(Path path, ImageOptions options) {
        return switch (read(path, options)) {
            case Input.OfProcess process -> process.image();
            case Input.OfText text ->
                throw new SnapshotException(text.notEmpty().name() + " is plain text: give a core or a manifest");
        };
    }

    /** Whatever the file holds. The path {@code -} stands for standard input. */
    public static Input read(Path path, ImageOptions options) {
        String name = name(path);
        Workspace workspace = new Workspace();
        boolean handedOver = false;
        try {
            Opening opening = new Opening(name, options, workspace);
            Input snapshot =
                    path.toString().equals(STANDARD_INPUT) ? opening.ofStream(System.in, 0) : opening.ofPath(path);
            handedOver = snapshot instanceof Input.OfProcess;
            return snapshot;
        } catch (NoSuchFileException failure) {
            throw new SnapshotException(name + " does not exist: check its name", failure);
        } catch (AccessDeniedException failure) {
            throw new SnapshotException(name + " may not be read by this user: ask its owner for a copy", failure);
        } catch (IOException failure) {
            throw new SnapshotException(
                    name + " cannot be read (" + failure.getMessage() + "): copy it again", failure);
        } finally {
            if (!handedOver) {
                workspace.close();
            }
        }
    }

    /** Whether a regular file begins as a core does, or as an archive, under any packing. It may be damaged further on. */
    public static boolean looksLikeOne(Path file) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            return beginsLikeOne(new WatchedInput(input, 0, Progress.NONE), 0);
        }
    }

    private static boolean beginsLikeOne(WatchedInput input, int layers) throws IOException {
        byte[] head = input.head();
        if (FileKind.beginsLikeCore(head) || TarArchiveInputStream.matches(head, head.length)) {
            return true;
        }
        Optional<InputStream> decoder =
                layers < Unpacker.MAX_LAYERS ? Compression.decoder(head, input) : Optional.empty();
        if (decoder.isEmpty()) {
            return false;
        }
        try (InputStream decoded = decoder.get()) {
            return beginsLikeOne(new WatchedInput(decoded, 0, Progress.NONE), layers + 1);
        }
    }

    /** What a message or a report calls the input. */
    public static String name(Path path) {
        return path.toString().equals(STANDARD_INPUT) ? "standard input" : path.toString();
    }
}
