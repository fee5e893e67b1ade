package dev.gclens.cli;

/** Does what users do first, while the JVM records the classes for its start-up cache. */
public final class Training {
    private Training() {}

    /** The argument is the folder of samples. */
    public static void main(String[] arguments) {
        String sample = arguments[0] + "/page-allocator.tar.zst";
        run("--help");
        run("check", sample);
        run("check", sample, "--format", "json", "--max-live", "1G");
        run("analyze", sample);
        // Even exiting loads classes.
        System.exit(ExitCode.OK);
    }

    private static void run(String... arguments) {
        Main.execute(Console.ofProcess(), arguments);
    }
}
