package dev.gclens.analyzer;

import dev.gclens.analyzer.result.CheckResult;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Results in a line each, for tests to compare. */
public final class Summaries {
    private Summaries() {}

    public static CheckResult check(Path snapshot) {
        return check(snapshot, Options.DEFAULTS);
    }

    public static CheckResult check(Path path, Options options) {
        try (Snapshot snapshot = Snapshot.open(path, options)) {
            return snapshot.check();
        }
    }

    /** As in {@code error mmap 1000 32000}: severity, cause, objects and bytes. */
    public static List<String> findings(CheckResult result) {
        return result.findings().stream()
                .map(finding -> finding.severity().label() + " "
                        + finding.cause().label() + " " + finding.stake().objects() + " "
                        + finding.stake().bytes())
                .toList();
    }

    public static Map<String, Long> figures(CheckResult result) {
        Map<String, Long> figures = new HashMap<>();
        result.collector().figures().forEach(figure -> figures.put(figure.name(), figure.value()));
        return figures;
    }
}
