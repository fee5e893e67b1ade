package dev.gclens.analyzer.gate;

import dev.gclens.analyzer.result.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the entries for a finding, and remembers which were needed. A baseline may hold many thousands. */
final class SuppressionIndex {
    private static final String ANY_FINGERPRINT = "";

    private final Map<String, List<Suppression>> byFingerprint = new HashMap<>();
    private final Set<Suppression> unused;

    SuppressionIndex(List<Suppression> entries) {
        unused = new LinkedHashSet<>(entries);
        for (Suppression entry : entries) {
            byFingerprint
                    .computeIfAbsent(entry.fingerprint(), _ -> new ArrayList<>())
                    .add(entry);
        }
    }

    /** The first entry that accepts the finding. All that do count as used. */
    @Nullable
    Suppression accept(Finding finding) {
        Suppression first = null;
        for (String fingerprint : List.of(ANY_FINGERPRINT, finding.fingerprint().toLowerCase(Locale.ROOT))) {
            for (Suppression entry : byFingerprint.getOrDefault(fingerprint, List.of())) {
                if (entry.accepts(finding)) {
                    unused.remove(entry);
                    first = first == null ? entry : first;
                }
            }
        }
        return first;
    }

    List<Suppression> unused() {
        return List.copyOf(unused);
    }
}
