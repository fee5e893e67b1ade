package dev.gclens.image;

/** Input that cannot be used. The message is one sentence for the user, with the cause and the remedy. */
public class SnapshotException extends RuntimeException {
    public SnapshotException(String message) {
        super(message);
    }

    public SnapshotException(String message, Throwable cause) {
        super(message, cause);
    }
}
