package dev.gclens.analyzer;

import dev.gclens.analyzer.check.Findings;
import dev.gclens.analyzer.load.Settings;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.Progress;
import dev.gclens.image.Range;
import dev.gclens.model.ModelOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How a {@link Snapshot} is read and judged. None is needed for a program on a packaged libgc. */
public final class Options {
    public static final Options DEFAULTS = builder().build();

    final Settings settings;

    private Options(Settings settings) {
        this.settings = settings;
    }

    /** The same options, for a quicker analysis that names less and proves nothing by type. */
    public Options withoutDebugInformation() {
        return new Options(settings.withoutDebugInformation());
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Gathers options. */
    public static final class Builder {
        private @Nullable Path executable;
        private @Nullable Path sysroot;
        private boolean debuginfod;
        private Progress progress = Progress.NONE;
        private final List<Range> roots = new ArrayList<>();
        private final List<Range> excludedRoots = new ArrayList<>();
        private @Nullable List<Range> hookRoots;
        private OptionalLong pointerMask = OptionalLong.empty();
        private boolean unfreed;
        private OptionalLong maxFalseRetention = OptionalLong.empty();
        private boolean showContents;

        private Builder() {}

        /** The program's file, if it is not where the snapshot says. */
        public Builder executable(Path file) {
            executable = file;
            return this;
        }

        /** A folder that stands for the root of the machine on which the snapshot was taken. */
        public Builder sysroot(Path folder) {
            sysroot = folder;
            return this;
        }

        /** Whether debug information may be fetched over the network. */
        public Builder debuginfod(boolean allowed) {
            debuginfod = allowed;
            return this;
        }

        public Builder progress(Progress listener) {
            progress = listener;
            return this;
        }

        /** Supposes that the collector also scans this range. */
        public Builder root(Range range) {
            roots.add(range);
            return this;
        }

        /** Supposes that the collector does not scan this range. */
        public Builder excludeRoot(Range range) {
            excludedRoots.add(range);
            return this;
        }

        /** States all that the program's root hook and mark procedures push; the list may be empty. */
        public Builder hookRoots(List<Range> ranges) {
            hookRoots = List.copyOf(ranges);
            return this;
        }

        /** The POINTER_MASK that libgc was built with, which leaves no trace in a snapshot. */
        public Builder pointerMask(long mask) {
            pointerMask = OptionalLong.of(mask);
            return this;
        }

        /** Whether garbage is a leak, as it is in a program that runs in leak-finding mode. */
        public Builder unfreed(boolean isLeak) {
            unfreed = isLeak;
            return this;
        }

        /** Makes any false retention over this many bytes an error. */
        public Builder maxFalseRetention(long bytes) {
            maxFalseRetention = OptionalLong.of(bytes);
            return this;
        }

        /** Whether explanations may quote the program's memory. */
        public Builder showContents(boolean allowed) {
            showContents = allowed;
            return this;
        }

        public Options build() {
            return new Options(new Settings(
                    new ImageOptions(executable, sysroot, debuginfod, progress),
                    new ModelOptions(List.copyOf(roots), List.copyOf(excludedRoots), hookRoots, pointerMask),
                    new Findings.Policy(unfreed, maxFalseRetention),
                    showContents,
                    true,
                    null));
        }
    }
}
