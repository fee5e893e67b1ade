package dev.gclens.cli;

import dev.gclens.image.Memory;
import dev.gclens.image.files.PrivateFiles;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/** Does what users do first, while the JVM records the classes for its start-up cache. */
public final class Training {
    private static final String FAULTY_PROGRAM = """
            #include <gc.h>
            #include <stdlib.h>
            int main(void) {
                GC_INIT();
                long sum = 0, *boxes = malloc(800), **table = GC_MALLOC_ATOMIC(800);
                for (int i = 0; i < 100; i++) boxes[i] = (long)GC_MALLOC(64), table[i] = GC_MALLOC(64);
                for (int i = 0; i < 3; i++) GC_gcollect();
                for (int i = 0; i < 100; i++) sum += *(long *)boxes[i] + *table[i];
                return sum == 1;
            }
            """;

    private Training() {}

    /** The argument is the folder of samples. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException, URISyntaxException {
        String sample = arguments[0] + "/page-allocator.tar.zst";
        run("--help");
        run("check", sample);
        run("check", sample, "--format", "json", "--max-live", "1G");
        run("analyze", sample);
        watch();
        capture();
        loadChildClasses();
        // Even exiting loads classes.
        System.exit(ExitCode.OK);
    }

    /** On a machine that cannot build the program, this still records how a command is started and followed. */
    private static void watch() throws IOException {
        Path program = PrivateFiles.temporaryCore();
        run(
                "run",
                "--",
                "sh",
                "-c",
                "echo \"$1\" | cc -g -x c - -lgc -o \"$0\" && chmod +x \"$0\" && \"$0\"",
                program.toString(),
                FAULTY_PROGRAM);
        run("profile", "--", program.toString());
        Files.deleteIfExists(program);
    }

    /** Classes that capture loads lengthen its pause. Its process must not be our own child. */
    private static void capture() throws IOException {
        Process shell = new ProcessBuilder("sh", "-c", "sleep 2 & echo $!").start();
        Path core = PrivateFiles.temporaryCore();
        run("capture", shell.inputReader().readLine(), "-o", core.toString());
        Files.delete(core);
    }

    /** The process that reads debug information shares the cache, and records nothing itself. */
    private static void loadChildClasses() throws IOException, ClassNotFoundException, URISyntaxException {
        URL reader = Memory.class.getProtectionDomain().getCodeSource().getLocation();
        try (JarFile jar = new JarFile(new File(reader.toURI()))) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                String name = entry.getName().replace('/', '.');
                if (name.contains(".dwarf.") && name.endsWith(".class")) {
                    Class.forName(name.substring(0, name.lastIndexOf('.')), false, Memory.class.getClassLoader());
                }
            }
        }
    }

    private static void run(String... arguments) {
        Main.execute(Console.ofProcess(), arguments);
    }
}
