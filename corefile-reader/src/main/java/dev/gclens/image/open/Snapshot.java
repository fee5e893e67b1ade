package dev.gclens.image.open;

import dev.gclens.image.ProcessImage;
import dev.gclens.image.manifest.Manifest;
import java.util.Optional;

/** What a file turned out to hold. */
public sealed interface Snapshot {
    /**
     * A core or a raw snapshot. The caller closes the image.
     *
     * @param manifest present for a raw snapshot
     */
    record OfProcess(ProcessImage image, Optional<Manifest> manifest) implements Snapshot {}

    /** Plain text in no format that is known here, such as a heap script, without its byte-order mark. */
    record OfText(String text) implements Snapshot {}
}
