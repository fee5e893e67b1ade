package dev.gclens.cli;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/** Standard output or standard error, and what is at its other end. */
record Channel(OutputStream stream, boolean terminal, boolean colour) {

    /** {@code System.console()} cannot tell the streams apart, so the descriptor's link in /proc is read. */
    static Channel of(FileDescriptor descriptor, int number) {
        boolean terminal;
        try {
            String target =
                    Files.readSymbolicLink(Path.of("/proc/self/fd/" + number)).toString();
            terminal = target.startsWith("/dev/pts/") || target.startsWith("/dev/tty");
        } catch (IOException closed) {
            terminal = false;
        }
        terminal &= !"dumb".equals(System.getenv("TERM"));
        boolean colour = terminal
                && Objects.requireNonNullElse(System.getenv("NO_COLOR"), "").isEmpty();
        return new Channel(new FileOutputStream(descriptor), terminal, colour);
    }
}
