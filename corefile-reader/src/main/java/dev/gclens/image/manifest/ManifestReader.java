package dev.gclens.image.manifest;

import dev.gclens.image.Architecture;
import dev.gclens.image.Captured;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import dev.gclens.image.core.AuxiliaryVector;
import dev.gclens.image.core.ProcessParts;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads a raw snapshot. Fields may come in any order. */
public final class ManifestReader {
    private static final int VERSION = 1;

    private final ManifestText text;
    private final RegionReader regions;
    private Architecture architecture = Architecture.X86_64;
    private String program = "program";
    private MemorySegment auxiliaryVector = MemorySegment.NULL;
    private List<NamedRange> roots = List.of();
    private List<Range> exclusions = List.of();
    private List<ThreadDraft> threads = List.of();
    private Optional<HeapDraft> heap = Optional.empty();

    /** The process, what the manifest says besides, and the real paths of its files of memory. */
    public record Result(ProcessParts parts, Manifest manifest, Set<Path> files) {}

    private ManifestReader(ManifestText text, RegionReader regions) {
        this.text = text;
        this.regions = regions;
    }

    /** Maps the regions' files for the life of {@code arena}. Mistakes are reported under {@code shownName}. */
    public static Result read(Path file, String shownName, Arena arena) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            ManifestText text = new ManifestText(shownName, input);
            Path folder = file.toAbsolutePath().resolveSibling("");
            ManifestReader reader = new ManifestReader(text, new RegionReader(text, folder, arena));
            text.document(() -> text.object(List.of("version", "architecture", "regions"), reader::readField));
            return reader.finish();
        }
    }

    private void readField(String field) throws IOException {
        switch (field) {
            case "$schema" -> text.text();
            case "version" -> {
                if (text.bits() != VERSION) {
                    throw text.mistake("this gclens reads only version " + VERSION + ": use a newer one");
                }
            }
            case "architecture" -> architecture = readArchitecture();
            case "program" -> program = text.text();
            case "auxiliary_vector" -> auxiliaryVector = regions.readFile();
            case "regions" -> text.each(regions::readRegion);
            case "roots" -> roots = text.list(text::range);
            case "exclusions" -> exclusions = text.list(() -> text.range().range());
            case "threads" -> threads = text.list(() -> new ThreadDraft(text));
            case "heap" -> heap = Optional.of(new HeapDraft(text));
            default ->
                throw text.unknown(
                        field,
                        "version, architecture, program, auxiliary_vector,"
                                + " regions, roots, exclusions, threads or heap");
        }
    }

    private Architecture readArchitecture() throws IOException {
        for (Architecture known : Architecture.values()) {
            if (known.label().equalsIgnoreCase(text.text().replace('_', '-'))) {
                return known;
            }
        }
        throw text.mistake("there is no architecture \"" + text.text() + "\": use x86-64, aarch64 or i386");
    }

    private Result finish() {
        List<Mapping> mappings = regions.mappings();
        Memory memory = new Memory(architecture.wordSize(), mappings);
        Map<Integer, Range> stacks = new HashMap<>();
        List<ThreadState> states = threads.stream()
                .map(thread -> thread.finish(architecture, stacks))
                .toList();
        ProcessParts parts = new ProcessParts(
                architecture,
                states.isEmpty() ? 0 : states.getFirst().id(),
                program,
                mappings,
                RangeSet.EMPTY,
                new AuxiliaryVector(auxiliaryVector, architecture.wordSize()),
                states,
                null,
                Captured.NOTHING,
                List.of());
        return new Result(
                parts,
                new Manifest(roots, exclusions, Map.copyOf(stacks), heap.map(draft -> draft.finish(memory))),
                regions.files());
    }
}
