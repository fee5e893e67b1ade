package dev.gclens.image.open;

import dev.gclens.image.ProcessImage;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.manifest.Manifest;
import java.util.Optional;

/** What a file turned out to hold. */
public sealed interface Input {
    /**
     * A core or a raw snapshot. The caller closes the image.
     *
     * @param manifest present for a raw snapshot
     */
    record OfProcess(ProcessImage image, Optional<Manifest> manifest) implements Input {}

    /**
     * Plain text in no format that is known here, such as a heap script.
     *
     * @param name what a message calls the input
     * @param text without its byte-order mark; empty for an empty file
     */
    record OfText(String name, String text) implements Input {
        /** For those who expect a process: an empty file is what a core size limit of 0 can leave. */
        public OfText notEmpty() {
            if (text.isEmpty()) {
                throw new SnapshotException(name + " is empty: take the core again, after `ulimit -c unlimited`");
            }
            return this;
        }
    }
}
