package dev.gclens.analyzer.gate;

import dev.gclens.analyzer.result.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the entries for a finding, and remembers which were needed. A baseline may hold many thousands. */
final class SuppressionIndex {
    private static final String ANY_FINGERPRINT = "";

    private final Map<String, List<Suppression>> byFingerprint = new HashMap<>();
    private final Set<Suppression> unused;

    /** The fingerprint of the one mistake that each entry stands for, which is not always the one that it has. */
    private final Map<String, String> meanings = new HashMap<>();

    /** An entry that has only an alias of some {@code findings} accepts the first of them, since others may share it. */
    SuppressionIndex(List<Suppression> entries, List<Finding> findings) {
        unused = new LinkedHashSet<>(entries);
        for (Suppression entry : entries) {
            byFingerprint
                    .computeIfAbsent(entry.fingerprint(), _ -> new ArrayList<>())
                    .add(entry);
        }
        findings.forEach(finding -> meanings.put(finding.fingerprint(), finding.fingerprint()));
        for (Finding finding : findings) {
            if (!byFingerprint.containsKey(finding.fingerprint())) {
                finding.identity().aliases().forEach(alias -> meanings.putIfAbsent(alias, finding.fingerprint()));
            }
        }
    }

    /** The first entry that accepts the finding. All that do count as used. */
    @Nullable
    Suppression accept(Finding finding) {
        Suppression first = null;
        List<String> fingerprints = new ArrayList<>(List.of(ANY_FINGERPRINT, finding.fingerprint()));
        finding.identity().aliases().stream()
                .filter(alias -> finding.fingerprint().equals(meanings.get(alias)))
                .sorted()
                .forEach(fingerprints::add);
        for (String fingerprint : fingerprints) {
            for (Suppression entry : byFingerprint.getOrDefault(fingerprint, List.of())) {
                if (entry.describes(finding)) {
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
