package dev.gclens.cli;

import dev.gclens.analyzer.Options;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that change what counts as a finding. */
final class FindingOptions {
    @Option(names = "--unfreed", description = "Report unreachable objects as leaks, for a program that frees by hand.")
    private boolean unfreed;

    @Option(
            names = "--max-false-retention",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "Make any false retention over SIZE an error, as in 1M.")
    private @Nullable Long maxFalseRetention;

    Options.Builder applyTo(Options.Builder builder) {
        if (maxFalseRetention != null) {
            builder.maxFalseRetention(maxFalseRetention);
        }
        return builder.unfreed(unfreed);
    }
}
