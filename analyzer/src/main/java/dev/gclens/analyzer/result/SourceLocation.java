package dev.gclens.analyzer.result;

import org.jspecify.annotations.Nullable;

/**
 * A line of the program's source.
 *
 * @param file as the debug information has it: absolute where the folder of compilation is known
 */
public record SourceLocation(String file, int line) {
    /** Null if either part is unknown. */
    public static @Nullable SourceLocation of(String file, int line) {
        return file.isEmpty() || line == 0 ? null : new SourceLocation(file, line);
    }

    /** Without its folder. */
    public String fileName() {
        return file.substring(file.lastIndexOf('/') + 1);
    }

    /** As in {@code main.zig:14}. */
    @Override
    public String toString() {
        return fileName() + ":" + line;
    }
}
