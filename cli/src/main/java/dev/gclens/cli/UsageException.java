package dev.gclens.cli;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;

/** A request that cannot be met. The message is one sentence for the user, with the cause and the remedy. */
final class UsageException extends RuntimeException {
    UsageException(String message) {
        super(message);
    }

    private UsageException(String message, Throwable cause) {
        super(message, cause);
    }

    /** As in {@code cannot write report.json: permission denied}. */
    static UsageException cannot(String action, IOException failure) {
        String reason =
                switch (failure) {
                    case NoSuchFileException _ -> "no such file or folder";
                    case AccessDeniedException _ -> "permission denied";
                    case FileSystemException other -> other.getReason();
                    default -> failure.getMessage();
                };
        return new UsageException("cannot " + action + ": " + reason, failure);
    }
}
