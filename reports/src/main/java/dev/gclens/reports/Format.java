package dev.gclens.reports;

import dev.gclens.analyzer.result.Labelled;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The output formats, and the endings of file names that imply them. */
public enum Format implements Labelled {
    TEXT(".txt"),
    JSON(".json"),
    CSV(".csv"),
    HTML(".html", ".htm"),
    SARIF(".sarif", ".sarif.json"),
    JUNIT(".xml"),
    PPROF(".pprof", ".pb.gz"),
    FOLDED(".folded"),
    HEAPSNAPSHOT(".heapsnapshot"),
    DOT(".dot", ".gv");

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> endings;

    Format(String... endings) {
        this.endings = List.of(endings);
    }

    /** The format with the longest ending that the name has. */
    public static Optional<Format> impliedBy(String fileName) {
        String name = fileName.toLowerCase(Locale.ROOT);
        Format implied = null;
        int longest = 0;
        for (Format format : values()) {
            for (String ending : format.endings) {
                if (name.endsWith(ending) && ending.length() > longest) {
                    implied = format;
                    longest = ending.length();
                }
            }
        }
        return Optional.ofNullable(implied);
    }
}
