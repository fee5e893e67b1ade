package dev.gclens.image.debug;

import dev.gclens.image.ImageOptions;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.Fields;
import dev.gclens.image.elf.Section;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Finds the file that holds a module's debug information, in the places where gdb looks, without the network. */
final class DebugFiles {
    private static final String GLOBAL_FOLDER = "usr/lib/debug";
    private static final List<String> SYSTEM_FOLDERS =
            List.of("/lib/", "/lib32/", "/lib64/", "/usr/lib/", "/usr/lib32/", "/usr/lib64/");
    private static final List<String> RUNTIME_LIBRARIES =
            List.of("ld-", "libc.", "libm.", "libpthread", "libgcc_s.", "libstdc++.", "libgc.");

    private final List<Path> roots = new ArrayList<>();
    private final Arena arena;
    private final List<String> remarks;

    /** A .gnu_debuglink section. */
    private record Link(String name, long checksum) {}

    DebugFiles(ImageOptions options, Arena arena, List<String> remarks) {
        this.arena = arena;
        this.remarks = remarks;
        if (options.sysroot() != null) {
            roots.add(options.sysroot());
        }
        roots.add(Path.of("/"));
    }

    /** The system's libraries are left out: their private variables would only hide the program's own names. */
    static boolean isWanted(LoadedModule module) {
        if (module.isExecutable()) {
            return true;
        }
        for (String folder : SYSTEM_FOLDERS) {
            if (module.path().startsWith(folder)) {
                return false;
            }
        }
        for (String name : RUNTIME_LIBRARIES) {
            if (module.name().startsWith(name)) {
                return false;
            }
        }
        return true;
    }

    Optional<Path> find(LoadedModule module) {
        Path file = module.file();
        Optional<ElfFile> elf = file == null ? Optional.empty() : ElfFile.open(file, arena);
        if (elf.isPresent() && hasDebugInformation(elf.get())) {
            return Optional.ofNullable(file);
        }
        Link link = elf.map(DebugFiles::link).orElse(null);
        List<String> refusals = new ArrayList<>();
        for (Path candidate : candidates(module, link)) {
            Optional<ElfFile> found = ElfFile.open(candidate, arena).filter(DebugFiles::hasDebugInformation);
            if (found.isPresent() && matches(found.get(), module, link)) {
                return Optional.of(candidate);
            }
            if (found.isPresent()) {
                refusals.add(candidate + " is from another build than " + module.name()
                        + ", so it is not used: put the debug file of the build that ran in its place.");
            }
        }
        remarks.addAll(refusals);
        return Optional.empty();
    }

    /** Whether a downloaded file has the module's build id. */
    boolean isOf(Path file, LoadedModule module) {
        return ElfFile.open(file, arena)
                .filter(elf -> matches(elf, module, null))
                .isPresent();
    }

    private Set<Path> candidates(LoadedModule module, @Nullable Link link) {
        Set<Path> candidates = new LinkedHashSet<>();
        String id = module.buildId();
        if (id.length() > 2) {
            for (Path root : roots) {
                candidates.add(
                        root.resolve(GLOBAL_FOLDER, ".build-id", id.substring(0, 2), id.substring(2) + ".debug"));
            }
        }
        Path file = module.file();
        try {
            if (link != null && file != null) {
                candidates.add(file.resolveSibling(link.name()));
                candidates.add(file.resolveSibling(".debug").resolve(link.name()));
                Path named = Path.of("/")
                        .resolve(module.path())
                        .resolveSibling(link.name())
                        .normalize();
                for (Path root : roots) {
                    candidates.add(root.resolve(GLOBAL_FOLDER + named));
                }
            }
        } catch (InvalidPathException unusable) {
            // No file here can have that name, but the build id may still lead to one.
        }
        return candidates;
    }

    private static boolean hasDebugInformation(ElfFile file) {
        for (Section section : file.sections()) {
            if ((section.name().equals(".debug_info") || section.name().equals(".zdebug_info"))
                    && section.bytes().byteSize() > 0) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable Link link(ElfFile file) {
        MemorySegment bytes = file.section(".gnu_debuglink").map(Section::bytes).orElse(MemorySegment.NULL);
        String name = Fields.text(bytes, 0);
        return bytes.byteSize() < 8 || name.contains("/")
                ? null
                : new Link(name, Fields.unsigned32(bytes, bytes.byteSize() - 4));
    }

    private static boolean matches(ElfFile candidate, LoadedModule module, @Nullable Link link) {
        if (!module.buildId().isEmpty()) {
            return candidate.buildId().equals(module.buildId());
        }
        CRC32 checksum = new CRC32();
        int step = 1 << 20;
        for (long at = 0; at < candidate.bytes().byteSize(); at += step) {
            checksum.update(Fields.part(candidate.bytes(), at, step).toArray(ValueLayout.JAVA_BYTE));
        }
        return link != null && checksum.getValue() == link.checksum();
    }
}
