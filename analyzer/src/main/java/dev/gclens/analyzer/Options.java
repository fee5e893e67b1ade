package dev.gclens.analyzer;

import dev.gclens.analyzer.check.Findings;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.Progress;
import dev.gclens.image.Range;
import dev.gclens.image.debug.dwarf.DwarfProcess;
import dev.gclens.model.ModelOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How a {@link Snapshot} is read and judged. None is needed for a program on a packaged libgc. */
public final class Options {
    public static final Options DEFAULTS = builder().build();

    final ImageOptions image;
    final ModelOptions model;
    final Findings.Policy policy;
    final boolean showContents;
    final boolean readsDebugInformation;
    final @Nullable DwarfProcess dwarf;

    private Options(Builder builder) {
        image = new ImageOptions(builder.executable, builder.sysroot, builder.debuginfod, builder.progress);
        model = new ModelOptions(
                List.copyOf(builder.roots), List.copyOf(builder.excludedRoots), builder.hookRoots, builder.pointerMask);
        policy = new Findings.Policy(builder.unfreed, builder.maxFalseRetention);
        showContents = builder.showContents;
        readsDebugInformation = true;
        dwarf = null;
    }

    private Options(Options other, boolean readsDebugInformation, @Nullable DwarfProcess dwarf) {
        image = other.image;
        model = other.model;
        policy = other.policy;
        showContents = other.showContents;
        this.readsDebugInformation = readsDebugInformation;
        this.dwarf = dwarf;
    }

    /** The same options, for a quicker analysis that names less and proves nothing by type. */
    public Options withoutDebugInformation() {
        return new Options(this, false, dwarf);
    }

    /** The same options, for many snapshots in turn, whose debug information is then read only once. */
    public Options sharing(DwarfProcess reader) {
        return new Options(this, readsDebugInformation, reader);
    }

    public static Builder builder() {
        return new Builder();
    }

    /** Where to look for the files that a process names. */
    public ImageOptions image() {
        return image;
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
            return new Options(this);
        }
    }
}
