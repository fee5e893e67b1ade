package dev.gclens.image.open;

import dev.gclens.image.ImageOptions;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.RangeSet;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.core.CoreReader;
import dev.gclens.image.core.ProcessParts;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.manifest.Manifest;
import dev.gclens.image.manifest.ManifestReader;
import dev.gclens.image.thread.ThreadMemory;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The way from one input, through any packing, to the reader of what is inside. */
final class Opening {

    private static final int LONGEST_TEXT = 64 << 20;

    private final String name;
    private final ImageOptions options;
    private final Workspace workspace;
    private final Unpacker unpacker;
    private final List<Path> beside = new ArrayList<>();
    private Instant takenAt = Instant.MAX;

    Opening(String name, ImageOptions options, Workspace workspace) {
        this.name = name;
        this.options = options;
        this.workspace = workspace;
        this.unpacker = new Unpacker(workspace, name, options.progress());
    }

    Input ofPath(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            Path manifest = path.resolve(Snapshots.MANIFEST_NAME);
            if (!Files.isRegularFile(manifest)) {
                throw new SnapshotException(
                        name + " is a folder without " + Snapshots.MANIFEST_NAME + ": give the core itself");
            }
            beside.add(path);
            return ofManifest(manifest, manifest.toString());
        }
        beside.add(path.toAbsolutePath().resolveSibling(""));
        return Files.isRegularFile(path) ? ofFile(path) : ofPacked(path, 0);
    }

    Input ofStream(InputStream input, long size) throws IOException {
        Path unpacked = unpacker.unpack(input, size);
        return Files.isDirectory(unpacked) ? ofArchive(unpacked) : ofFile(unpacked);
    }

    private Input ofPacked(Path file, long size) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            return ofStream(input, size);
        }
    }

    private Input ofFile(Path file) throws IOException {
        return switch (FileKind.ofSnapshot(FileKind.head(file), name)) {
            case CORE -> ofCore(file);
            case MANIFEST -> ofManifest(file, name);
            case TEXT -> ofText(file);
            case OTHER_ELF, UNKNOWN -> ofPacked(file, Files.size(file));
        };
    }

    /** A plain core comes first, then a manifest, then a packed file. All programs and libraries are candidates. */
    private Input ofArchive(Path folder) throws IOException {
        List<Path> manifests = new ArrayList<>();
        List<Path> cores = new ArrayList<>();
        List<Path> packed = new ArrayList<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                byte[] head = FileKind.head(file);
                switch (FileKind.of(head)) {
                    case CORE -> cores.add(file);
                    case OTHER_ELF -> beside.add(file);
                    case MANIFEST ->
                        manifests.addAll(file.endsWith(Snapshots.MANIFEST_NAME) ? List.of(file) : List.of());
                    case UNKNOWN -> packed.addAll(Compression.isCompressed(head) ? List.of(file) : List.of());
                    case TEXT -> {}
                }
            }
        }
        List<Path> found = !cores.isEmpty() ? cores : !manifests.isEmpty() ? manifests : packed;
        if (found.isEmpty()) {
            throw new SnapshotException(name + " holds no core and no " + Snapshots.MANIFEST_NAME + ": put one in it");
        }
        if (found.size() > 1) {
            throw new SnapshotException(name + " holds both " + folder.relativize(found.get(0)) + " and "
                    + folder.relativize(found.get(1)) + ": unpack it, and give one snapshot");
        }
        Path file = found.getFirst();
        return manifests.contains(file) ? ofManifest(file, folder.relativize(file) + " in " + name) : ofFile(file);
    }

    private Input ofCore(Path file) throws IOException {
        takenAt = Files.getLastModifiedTime(file).toInstant();
        MemorySegment bytes = ElfFile.map(file, workspace);
        ProcessParts parts = CoreReader.read(ElfFile.parse(bytes).orElseThrow());
        return assemble(parts, Holes.in(parts.mappings(), file, bytes), Optional.empty());
    }

    private Input ofManifest(Path file, String shownName) throws IOException {
        ManifestReader.Result result = ManifestReader.read(file, shownName, workspace);
        // Memory that begins with a module's first page would pass for that module's file.
        for (Path other : List.copyOf(beside)) {
            if (result.files().contains(other.toRealPath())) {
                beside.remove(other);
            }
        }
        return assemble(result.parts(), RangeSet.EMPTY, Optional.of(result.manifest()));
    }

    private Input ofText(Path file) throws IOException {
        if (unpacker.wasCutShort()) {
            throw new SnapshotException(name + " is packed text that is cut short: copy it again");
        }
        if (Files.size(file) > LONGEST_TEXT) {
            throw new SnapshotException(name + " is text of over 64 MiB, the limit for a heap script: give a core");
        }
        String text = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        return new Input.OfText(name, text.startsWith("\ufeff") ? text.substring(1) : text);
    }

    private Input assemble(ProcessParts parts, RangeSet knownZeros, Optional<Manifest> manifest) {
        ProcessParts remarked = unpacker.wasCutShort()
                ? parts.withRemark(
                        "The packed file ends too early, so its checksum could not be tested: copy it again.")
                : parts;
        ProcessImage image =
                ThreadMemory.withThreadPointers(remarked.assemble(options, beside, takenAt, knownZeros, workspace));
        boolean needsFiles = false;
        for (LoadedModule module : image.modules()) {
            needsFiles |= module.file() != null && workspace.holds(module.file());
        }
        // From here on, not even a kill can leave the dump behind.
        if (!needsFiles) {
            workspace.removeFiles();
        }
        return new Input.OfProcess(image, manifest);
    }
}
