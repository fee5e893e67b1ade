package dev.gclens.model;

import dev.gclens.image.Range;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * What the user knows, or supposes, beyond the snapshot.
 *
 * @param hookRoots all that the program's root hook and mark procedures push, or null if that is not stated
 * @param pointerMask the POINTER_MASK that the collector was built with
 */
public record ModelOptions(
        List<Range> roots,
        List<Range> excludedRoots,
        @Nullable List<Range> hookRoots,
        OptionalLong pointerMask) {
    public static final ModelOptions DEFAULTS = new ModelOptions(List.of(), List.of(), null, OptionalLong.empty());
}
