package dev.gclens.cli;

import static dev.gclens.fixtures.Unchecked.io;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Tools;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The real launcher, in front of the classes under test. */
final class Installation {
    static final Path LAUNCHER = io(Installation::install);

    private Installation() {}

    /** A script for bash, with {@code gclens} on the PATH. The words are {@code $1} and so on. */
    static Command script(String text, Object... words) {
        return Command.of(Stream.concat(Stream.of("bash", "-c", text, "bash"), Stream.of(words))
                        .toList())
                .environment("PATH", LAUNCHER.getParent() + File.pathSeparator + System.getenv("PATH"))
                .environment("GCLENS_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
    }

    private static Path install() throws IOException {
        Path home = Files.createTempDirectory(Tools.projectRoot().resolve("cli/target"), "installation");
        for (String folder : List.of("bin", "lib")) {
            Files.createDirectory(home.resolve(folder));
        }
        Files.createSymbolicLink(home.resolve("runtime"), Path.of(System.getProperty("java.home")));
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes()
                .put(
                        Attributes.Name.CLASS_PATH,
                        Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                                .map(entry -> Path.of(entry).toUri().toString())
                                .collect(Collectors.joining(" ")));
        new JarOutputStream(Files.newOutputStream(home.resolve("lib/gclens.jar")), manifest).close();
        Files.createDirectories(home.resolve("share/gdb"));
        Files.copy(Tools.projectRoot().resolve("cli/src/main/gdb/gclens.py"), home.resolve("share/gdb/gclens.py"));
        return Files.copy(Tools.projectRoot().resolve("cli/src/main/sh/gclens"), home.resolve("bin/gclens"));
    }
}
