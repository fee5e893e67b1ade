package dev.gclens.cli;

import dev.gclens.fixtures.Tools;
import java.nio.file.Path;

/** The committed core: 1,000 nodes in a list on Zig's page allocator. */
final class Sample {
    static final Path PATH = Tools.projectRoot().resolve("samples/page-allocator.tar.zst");
    static final String FINDING = "[invisible-pointer: mmap]";

    private Sample() {}
}
