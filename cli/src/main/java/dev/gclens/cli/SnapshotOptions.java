package dev.gclens.cli;

import dev.gclens.analyzer.Options;
import dev.gclens.image.Progress;
import dev.gclens.image.Range;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that say how to read a snapshot, and what to assume about its collector. */
final class SnapshotOptions {
    private static final String NO_HOOK_ROOTS = "none";

    @Option(
            names = "--exe",
            paramLabel = "FILE",
            description = "The program's file, if it is not where the snapshot says.")
    private @Nullable Path executable;

    @Option(
            names = "--sysroot",
            paramLabel = "DIR",
            description = "A folder with the files of the machine that the snapshot came from.")
    private @Nullable Path sysroot;

    @Option(names = "--debuginfod", description = "Fetch debug information from the servers in DEBUGINFOD_URLS.")
    private boolean debuginfod;

    @Option(
            names = "--root",
            paramLabel = "START-END",
            description = "What if the collector also scanned this range? Repeatable.")
    private List<Range> roots = new ArrayList<>();

    @Option(
            names = "--exclude-root",
            paramLabel = "START-END",
            description = "What if it did not scan this range? Repeatable.")
    private List<Range> excludedRoots = new ArrayList<>();

    @Option(
            names = "--hook-root",
            paramLabel = "START-END",
            description = "A range that the program's own root hook pushes, or none. Repeatable.")
    private List<String> hookRoots = new ArrayList<>();

    @Option(
            names = "--pointer-mask",
            paramLabel = "HEX",
            converter = Converters.Hexadecimal.class,
            description = "The POINTER_MASK that libgc was compiled with, which no snapshot shows.")
    private @Nullable Long pointerMask;

    @Option(names = "--show-contents", description = "Let reports show the program's memory, which may hold secrets.")
    private boolean showContents;

    boolean showsContents() {
        return showContents;
    }

    /** The files that a report must not replace: these snapshots, and those that the options name. */
    List<Path> inputs(List<Path> snapshots) {
        List<Path> inputs = new ArrayList<>(snapshots);
        if (executable != null) {
            inputs.add(executable);
        }
        return inputs;
    }

    Options.Builder builder(Progress progress) {
        Options.Builder builder =
                Options.builder().progress(progress).debuginfod(debuginfod).showContents(showContents);
        if (executable != null) {
            if (!Files.isRegularFile(executable)) {
                throw new UsageException(
                        "--exe " + executable + " is not a file: name the program that the snapshot is of");
            }
            builder.executable(executable);
        }
        if (sysroot != null) {
            if (!Files.isDirectory(sysroot)) {
                throw new UsageException("--sysroot " + sysroot + " is not a folder: name the one that stands for /");
            }
            builder.sysroot(sysroot);
        }
        if (pointerMask != null) {
            builder.pointerMask(pointerMask);
        }
        if (!hookRoots.isEmpty()) {
            builder.hookRoots(hookRanges());
        }
        roots.forEach(builder::root);
        excludedRoots.forEach(builder::excludeRoot);
        return builder;
    }

    private List<Range> hookRanges() {
        if (hookRoots.equals(List.of(NO_HOOK_ROOTS))) {
            return List.of();
        }
        try {
            return hookRoots.stream().map(Converters::range).toList();
        } catch (TypeConversionException mistake) {
            throw new UsageException("--hook-root takes ranges, or 'none' alone: " + mistake.getMessage());
        }
    }
}
