package dev.gclens.analyzer;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;

/** A raw snapshot of a precise heap with one of each thing that can be asked about it. */
final class PreciseHeap {
    static final String MANIFEST = """
            {"version": 1, "architecture": "x86-64",
             "regions": [{"start": "0x10000", "file": "memory.bin"}, {"start": "0x900000", "size": "0x10000000000", "content": "zeros"}],
             "threads": [{"id": 1, "stack": {"start": "0x10600", "end": "0x10700"}}],
             "heap": {"collector": "demo", "moving": true,
              "types": [{"name": "Pair", "size": 32, "references": [8, 16]},
                        {"name": "Vector", "elements": {"offset": 8, "size": 16, "references": [8]}}],
              "objects": [{"address": "0x10000", "type": "Vector", "size": 64},
                {"address": "0x10040", "type": "Pair"}, {"address": "0x10060", "type": "Pair"},
                {"address": "0x10080", "type": "Pair"}, {"address": "0x100a0", "type": "Pair"},
                {"address": "0x100c0", "type": "Pair"}, {"address": "0x100e0", "type": "Pair"},
                {"address": "0x10100", "type": "Pair"}, {"address": "0x10120", "type": "Pair"},
                {"address": "0x10140", "type": "Pair"}, {"address": "0x10160", "type": "Pair"},
                {"address": "0x900000", "type": "Vector", "size": "0x10000000000"}],
              "root_slots": [{"address": "0x10400", "name": "main: pairs"}, {"address": "0x10408"}],
              "pins": ["0x10060", "0x100c0", "0x100e0"],
              "unmanaged": [{"start": "0x10500", "end": "0x10540", "name": "C buffer"}]}}
            """;

    private PreciseHeap() {}

    static byte[] memory() {
        ByteBuffer memory = ByteBuffer.allocate(0x800).order(ByteOrder.LITTLE_ENDIAN);
        // The rooted vector holds two pairs, and a number that is the address of a dead one.
        memory.putLong(0x400, 0x10000).putLong(0x408, 0x900000);
        memory.putLong(0x10, 0x10048).putLong(0x30, 0x10060).putLong(0x18, 0x10120);
        // Wild pointers: to a live pair, a live pinned one, a dead one with a child, and one that only its pin keeps.
        memory.putLong(0x500, 0x10048)
                .putLong(0x508, 0x10060)
                .putLong(0x510, 0x10088)
                .putLong(0x518, 0x100c0);
        memory.putLong(0x88, 0x100a0);
        // A forgotten pin with a child, which the collector's own table still names.
        memory.putLong(0xf0, 0x10100).putLong(0x780, 0x100e0);
        // A leftover on the machine's stack.
        return memory.putLong(0x610, 0x10140).array();
    }

    static Path write(Path folder, String manifest) throws IOException {
        Files.write(folder.resolve("memory.bin"), memory());
        return Files.writeString(folder.resolve("manifest.json"), manifest);
    }
}
