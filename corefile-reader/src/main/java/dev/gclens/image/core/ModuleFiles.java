package dev.gclens.image.core;

import dev.gclens.image.ImageOptions;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.elf.ElfFile;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Looks on this machine for the files that a process had mapped, and remembers those that it could not find. */
final class ModuleFiles {
    private static final int MAX_NAMED = 3;

    private final ImageOptions options;
    private final Arena arena;
    private final Instant takenAt;
    private final List<Path> folders = new ArrayList<>();
    private final List<Path> companions = new ArrayList<>();
    private final Map<Path, Optional<ElfFile>> opened = new HashMap<>();
    private final List<String> remarks = new ArrayList<>();
    private final List<String> absentLibraries = new ArrayList<>();

    /** A file that is what the process had mapped. */
    record Match(Path file, Placement placement) {}

    ModuleFiles(ImageOptions options, List<Path> beside, Instant takenAt, Arena arena) {
        this.takenAt = takenAt;
        this.options = options;
        this.arena = arena;
        for (Path path : beside) {
            (Files.isDirectory(path) ? folders : companions).add(path);
        }
        Path executable = options.executable();
        if (executable != null && open(executable).isEmpty()) {
            throw new SnapshotException(executable + " is not a readable ELF file: give --exe the program that ran");
        }
        Path sysroot = options.sysroot();
        if (sysroot != null && !Files.isDirectory(sysroot)) {
            throw new SnapshotException(
                    sysroot + " is not a folder: give --sysroot a copy of the other machine's root");
        }
    }

    /** The first candidate for {@code path} that {@code test} can place. The header is the one that the process had mapped. */
    Optional<Match> find(
            String path, boolean isExecutable, Optional<ElfFile> header, Function<ElfFile, Optional<Placement>> test) {
        for (Path candidate : candidates(path, isExecutable)) {
            Optional<Placement> placement = open(candidate).flatMap(test);
            if (placement.isPresent()
                    && placement.get().elf().buildId().isEmpty()
                    && candidate.toString().equals(path)
                    && !candidate.equals(options.executable())
                    && (isNewer(candidate)
                            || !header.map(placement.get()::hasSameSections).orElse(true))) {
                // Without a build id, a rebuild can load the very same bytes under other names.
                continue;
            }
            if (placement.isPresent()) {
                return Optional.of(new Match(candidate, placement.get()));
            }
            if (isExecutable && candidate.equals(options.executable())) {
                remarks.add(candidate + " is not the build that ran, so it is not used: give --exe that very build.");
            }
        }
        return Optional.empty();
    }

    void reportAbsent(String path, boolean isExecutable) {
        if (!isExecutable) {
            absentLibraries.add(path);
        } else if (options.executable() == null) {
            remarks.add("The executable " + path + " is gone or has been rebuilt, so its code and names are unknown:"
                    + " give the build that ran with --exe.");
        }
    }

    void remark(String sentence) {
        remarks.add(sentence);
    }

    List<String> remarks() {
        List<String> all = new ArrayList<>(remarks);
        int count = absentLibraries.size();
        if (count > 0) {
            all.add("No file here matches " + String.join(", ", absentLibraries.subList(0, Math.min(count, MAX_NAMED)))
                    + (count > MAX_NAMED ? " and " + (count - MAX_NAMED) + " more" : "")
                    + ", so code and names from there are unknown: give the other machine's files with --sysroot.");
        }
        return all;
    }

    private Set<Path> candidates(String path, boolean isExecutable) {
        Set<Path> candidates = new LinkedHashSet<>();
        Path executable = options.executable();
        if (isExecutable && executable != null) {
            candidates.add(executable);
        }
        candidates.addAll(companions);
        try {
            Path named = Path.of(path);
            String name = path.substring(path.lastIndexOf('/') + 1);
            Path sysroot = options.sysroot();
            if (sysroot != null) {
                Path root = Path.of("/");
                candidates.add(
                        sysroot.resolve(root.relativize(root.resolve(named).normalize())));
                candidates.add(sysroot.resolve(name));
            }
            candidates.add(named);
            for (Path folder : folders) {
                candidates.add(folder.resolve(name));
            }
        } catch (InvalidPathException unusable) {
            // No file here can have that name, but it may have come under another.
        }
        return candidates;
    }

    private boolean isNewer(Path file) {
        return Instant.ofEpochMilli(file.toFile().lastModified()).isAfter(takenAt);
    }

    private Optional<ElfFile> open(Path file) {
        return opened.computeIfAbsent(file, path -> ElfFile.open(path, arena));
    }
}
