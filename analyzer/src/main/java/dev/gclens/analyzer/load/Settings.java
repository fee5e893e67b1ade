package dev.gclens.analyzer.load;

import dev.gclens.analyzer.check.Findings;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.debug.dwarf.DwarfProcess;
import dev.gclens.model.ModelOptions;
import org.jspecify.annotations.Nullable;

/**
 * How a snapshot is read and judged.
 *
 * @param dwarf a reader of debug information that many snapshots share, or null for one of its own
 */
public record Settings(
        ImageOptions image,
        ModelOptions model,
        Findings.Policy policy,
        boolean showsContents,
        boolean readsDebugInformation,
        @Nullable DwarfProcess dwarf) {

    public Settings withoutDebugInformation() {
        return new Settings(image, model, policy, showsContents, false, dwarf);
    }

    public Settings sharing(DwarfProcess reader) {
        return new Settings(image, model, policy, showsContents, readsDebugInformation, reader);
    }
}
