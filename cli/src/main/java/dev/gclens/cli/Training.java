package dev.gclens.cli;

import java.io.OutputStream;

/** Does what users do first, while the JVM records the classes for its start-up cache. */
public final class Training {
    private Training() {}

    /** The argument is the folder of samples. */
    public static void main(String[] arguments) {
        run("--help");
    }

    private static void run(String... arguments) {
        Channel nowhere = new Channel(OutputStream.nullOutputStream(), false, false);
        if (Main.execute(new Console(nowhere, Console.ofProcess().err()), arguments) > ExitCode.FINDINGS) {
            throw new IllegalStateException("gclens " + String.join(" ", arguments) + " failed");
        }
    }
}
