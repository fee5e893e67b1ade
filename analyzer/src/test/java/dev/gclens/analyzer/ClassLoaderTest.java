package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** As in a plugin of a build tool or an IDE, where the application's class path has none of gclens. */
class ClassLoaderTest {

    @Test
    void debugInformationIsReadUnderAnotherLoader(@TempDir Path directory) throws IOException {
        Path host = Files.writeString(directory.resolve("Host.java"), """
        void main(String[] words) throws Exception {
            List<URL> jars = new ArrayList<>();
            for (String jar : words[0].split(":")) jars.add(Path.of(jar).toUri().toURL());
            var loader = new URLClassLoader(jars.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
            Class<?> options = loader.loadClass("dev.gclens.analyzer.Options");
            Class<?> type = loader.loadClass("dev.gclens.analyzer.Snapshot");
            Object defaults = options.getField("DEFAULTS").get(null);
            try (var snapshot = (AutoCloseable) type.getMethod("open", Path.class, options).invoke(null, Path.of(words[1]), defaults)) {
                IO.println(type.getMethod("check").invoke(snapshot));
            }
        }
        """);

        assertThat(Command.of(
                                Path.of(System.getProperty("java.home"), "bin/java"),
                                "-XX:TieredStopAtLevel=1",
                                host,
                                System.getProperty("java.class.path"),
                                Tools.projectRoot().resolve("samples/page-allocator.tar.zst"))
                        .output())
                .contains("list: ArrayList(*Node)");
    }
}
