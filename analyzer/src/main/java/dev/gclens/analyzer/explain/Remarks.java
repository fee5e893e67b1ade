package dev.gclens.analyzer.explain;

import dev.gclens.analyzer.result.Evidence;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What an explanation says beside its path, as it is gathered. */
record Remarks(Set<Evidence> evidence, List<String> notes) {
    Remarks() {
        this(new LinkedHashSet<>(), new ArrayList<>());
    }
}
