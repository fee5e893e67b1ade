package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** For each mistake that one process has made, keeps the sample that shows it at its worst. */
final class Exhibits {
    private final Map<String, Finding> worst = new HashMap<>();
    private final List<Exhibit> kept = new ArrayList<>();

    /** A sample, and the findings for which it is kept. */
    record Exhibit(Sample sample, List<Finding> findings) {}

    /** Takes over the sample's copy, and closes any that are no longer needed. */
    void offer(Sample sample, List<Finding> findings) {
        List<Finding> shownBest = new ArrayList<>();
        for (Finding finding : findings) {
            Finding before = worst.get(finding.fingerprint());
            if (before == null || Merge.WORST_FIRST.compare(finding, before) < 0) {
                worst.put(finding.fingerprint(), finding);
                shownBest.add(finding);
                kept.forEach(exhibit -> exhibit.findings().remove(before));
            }
        }
        kept.add(new Exhibit(sample, shownBest));
        for (Exhibit exhibit : List.copyOf(kept)) {
            if (exhibit.findings().isEmpty()) {
                exhibit.sample().copy().close();
                kept.remove(exhibit);
            }
        }
    }

    boolean showsAsSevere(Finding finding) {
        Finding shown = worst.get(finding.fingerprint());
        return shown != null && shown.severity().isAtLeast(finding.severity());
    }

    long copiedBytes() {
        return kept.stream()
                .mapToLong(exhibit -> exhibit.sample().copy().copiedBytes())
                .sum();
    }

    /** Hands over the exhibits, oldest first. A later sample is kept only if it shows something worse. */
    List<Exhibit> take() {
        List<Exhibit> taken = List.copyOf(kept);
        kept.clear();
        return taken;
    }
}
