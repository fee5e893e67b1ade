package dev.gclens.analyzer.result;

import java.util.List;
import java.util.OptionalLong;

/**
 * The collector as the snapshot shows it. A figure that it does not keep is absent.
 *
 * @param version the release line that its layout belongs to, as in {@code 8.2}; may be empty
 * @param runtime the language runtime that was recognised; may be empty
 * @param settings phrases such as {@code interior pointers on}
 * @param phase {@code idle}, {@code marking} or {@code sweeping}
 * @param collectionThreshold the bytes of allocation after which the next collection starts
 */
public record CollectorSummary(
        String name,
        String version,
        String runtime,
        List<String> settings,
        String phase,
        OptionalLong collections,
        OptionalLong bytesSinceCollection,
        OptionalLong collectionThreshold,
        List<Figure> figures) {
    public CollectorSummary {
        settings = List.copyOf(settings);
        figures = List.copyOf(figures);
    }

    /**
     * A figure that only one kind of collector has.
     *
     * @param name a short word, such as {@code leak_check}
     * @param description the value with its unit and its meaning
     */
    public record Figure(String name, long value, String description) {}
}
