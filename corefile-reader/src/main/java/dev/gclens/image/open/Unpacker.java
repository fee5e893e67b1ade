package dev.gclens.image.open;

import dev.gclens.image.Progress;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.ProgramHeader;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Turns a stream, packed or not, into a plain file or, if it is an archive, into a folder. */
final class Unpacker {
    static final int MAX_LAYERS = 4;

    private final SparseCopier copier;
    private final String name;
    private final Progress progress;
    private int layers;
    private boolean cutShort;

    Unpacker(Workspace workspace, String name, Progress progress) {
        this.copier = new SparseCopier(workspace, name);
        this.name = name;
        this.progress = progress;
    }

    /** The size is 0 if it is unknown. A stream that is cut short gives as much as it holds. */
    Path unpack(InputStream source, long size) {
        Path target = copier.newPath();
        WatchedInput input = new WatchedInput(source, size, progress);
        try {
            unpack(input, target);
        } catch (SnapshotException refusal) {
            throw refusal;
        } catch (IOException | RuntimeException failure) {
            // The decoders also throw unchecked exceptions on damaged data.
            if (!input.ranDry() || !Files.exists(target)) {
                throw new SnapshotException(
                        name + " cannot be unpacked, being cut short or damaged (" + failure.getMessage()
                                + "): copy it again",
                        failure);
            }
            cutShort = true;
        }
        return target;
    }

    /** If so, no checksum has vouched for what was unpacked. */
    boolean wasCutShort() {
        return cutShort;
    }

    private void unpack(WatchedInput input, Path target) throws IOException {
        byte[] head = input.head();
        if (FileKind.ofSnapshot(head, name) != FileKind.UNKNOWN) {
            Optional<ElfFile> core = ElfFile.parse(MemorySegment.ofArray(head));
            for (ProgramHeader header : core.map(ElfFile::programHeaders).orElse(List.of())) {
                copier.expect(header.offset() + header.fileSize());
            }
            copier.copy(input, target);
            return;
        }
        if (++layers > MAX_LAYERS) {
            throw new SnapshotException(name + " is packed over " + MAX_LAYERS + " times, the limit: unpack it first");
        }
        Optional<InputStream> decoder = Compression.decoder(head, input);
        if (decoder.isPresent()) {
            try (InputStream decoded = decoder.get()) {
                unpack(new WatchedInput(decoded, 0, Progress.NONE), target);
            }
        } else if (!new Archive(copier, name, target).extract(head, input)) {
            throw new SnapshotException(name + " is not a core, a manifest, a heap script or an archive of one: take a"
                    + " core with `gclens capture PID -o FILE`");
        }
    }
}
