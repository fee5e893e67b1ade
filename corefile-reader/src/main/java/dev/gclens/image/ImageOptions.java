package dev.gclens.image;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Where to look for the files that a snapshot names.
 *
 * @param executable the program's file, if it is not where the snapshot says
 * @param sysroot a folder that stands for the root of the machine on which the snapshot was taken
 * @param debuginfod whether debug information may be fetched over the network
 */
public record ImageOptions(
        @Nullable Path executable, @Nullable Path sysroot, boolean debuginfod, Progress progress) {
    public static final ImageOptions DEFAULTS = new ImageOptions(null, null, false, Progress.NONE);
}
