package dev.gclens.analyzer.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One mistake in the program.
 *
 * @param stake all that is at stake, children included; for a dangling pointer, the distinct targets
 * @param fingerprint the same in another run and after a rebuild
 * @param headline what happens, in a line
 * @param message the evidence, in sentences
 * @param examples the addresses of a few of the objects
 */
public record Finding(
        Rule rule,
        Cause cause,
        Severity severity,
        Confidence confidence,
        Tally stake,
        String fingerprint,
        String headline,
        String message,
        String fix,
        Holder holder,
        List<Long> examples,
        List<Step> path) {
    public Finding {
        examples = List.copyOf(examples);
        path = List.copyOf(path);
    }

    /**
     * The word or container to blame.
     *
     * @param location its declaration or allocation site, if known
     */
    public record Holder(
            long address, String name, @Nullable SourceLocation location) {}
}
