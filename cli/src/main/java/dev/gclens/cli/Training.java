package dev.gclens.cli;

import dev.gclens.image.files.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Does what users do first, while the JVM records the classes for its start-up cache. */
public final class Training {
    private Training() {}

    /** The argument is the folder of samples. */
    public static void main(String[] arguments) throws IOException {
        String sample = arguments[0] + "/page-allocator.tar.zst";
        run("--help");
        run("check", sample);
        run("check", sample, "--format", "json", "--max-live", "1G");
        run("analyze", sample);
        run("run", "--", "true");
        capture();
        // Even exiting loads classes.
        System.exit(ExitCode.OK);
    }

    /** Classes that capture loads lengthen its pause. Its process must not be our own child. */
    private static void capture() throws IOException {
        Process shell = new ProcessBuilder("sh", "-c", "sleep 2 & echo $!").start();
        Path core = PrivateFiles.temporaryCore();
        run("capture", shell.inputReader().readLine(), "-o", core.toString());
        Files.delete(core);
    }

    private static void run(String... arguments) {
        Main.execute(Console.ofProcess(), arguments);
    }
}
