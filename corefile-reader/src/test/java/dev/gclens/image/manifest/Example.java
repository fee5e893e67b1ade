package dev.gclens.image.manifest;

import dev.gclens.fixtures.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The manifest that the manual shows. */
public final class Example {
    private Example() {}

    public static String text() throws IOException {
        String page = Files.readString(Tools.projectRoot().resolve("docs/manifest.md"));
        int start = page.indexOf("```json\n") + "```json\n".length();
        return page.substring(start, page.indexOf("```", start));
    }

    /** Writes the files of memory that the example names. The byte at 0x7f010 is 42. */
    public static void writeMemory(Path folder) throws IOException {
        byte[] other = new byte[4096];
        other[2048 + 16] = 42;
        Files.write(folder.resolve("other.bin"), other);
        Files.write(folder.resolve("heap.bin"), new byte[4096]);
    }
}
