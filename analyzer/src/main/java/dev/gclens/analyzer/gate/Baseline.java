package dev.gclens.analyzer.gate;

import dev.gclens.analyzer.result.Finding;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The findings that a project had when it took up the gate, so that only new ones fail. */
public final class Baseline {
    private Baseline() {}

    /**
     * Reads a baseline, where each entry needs a fingerprint.
     *
     * @throws SnapshotException for a mistake in the file, naming its line
     */
    public static List<Suppression> read(Path file) throws IOException {
        return parse(file.toString(), SuppressionFile.text(file));
    }

    /** As {@link #read}, for the contents of a file with this name. */
    public static List<Suppression> parse(String name, String contents) {
        return SuppressionFile.parse(name, contents, "fingerprint");
    }

    /** A baseline of the report's open findings. It is sorted and holds no figures, so that it changes seldom. */
    public static String text(GateReport report) {
        Map<String, Finding> worst = new TreeMap<>();
        for (GateReport.Located located : report.findings()) {
            worst.putIfAbsent(located.finding().fingerprint(), located.finding());
        }
        StringBuilder text =
                new StringBuilder("# Known findings, for gclens --baseline. Renew with --write-baseline.\n");
        text.append("version=" + SuppressionFile.VERSION + "\n");
        for (Finding finding : worst.values()) {
            text.append("fingerprint=" + finding.fingerprint() + " severity="
                    + finding.severity().label() + "  # " + finding.rule().label() + ": "
                    + finding.cause().label() + "\n");
        }
        return text.toString();
    }
}
