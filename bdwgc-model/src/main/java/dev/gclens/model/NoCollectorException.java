package dev.gclens.model;

import dev.gclens.image.SnapshotException;

/** The process has no collector, or has not initialised it yet. */
public final class NoCollectorException extends SnapshotException {
    public NoCollectorException(String message) {
        super(message);
    }
}
