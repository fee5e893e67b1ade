package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.image.trace.Invocation;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Runs a command under the default watch, or one with a single setting changed. */
record Watching(
        Options options,
        boolean everyCollection,
        boolean useWatchpoints,
        boolean cleansMemory,
        OptionalLong maxLiveBytes) {
    static final Watching DEFAULT = with(Options.DEFAULTS);
    static final Watching WITHOUT_WATCHPOINTS =
            new Watching(Options.DEFAULTS, false, false, true, OptionalLong.empty());
    static final Watching WITHOUT_CLEANING = new Watching(Options.DEFAULTS, false, true, false, OptionalLong.empty());
    static final Watching EVERY_COLLECTION = new Watching(Options.DEFAULTS, true, true, true, OptionalLong.empty());

    static Watching with(Options options) {
        return new Watching(options, false, true, true, OptionalLong.empty());
    }

    WatchResult run(Object... words) {
        return new Watch(options, everyCollection, useWatchpoints, cleansMemory, maxLiveBytes, Watch.Listener.NONE)
                .run(new Invocation(Stream.of(words).map(Object::toString).toList()));
    }

    /** The command must succeed, and have one program with a collector. */
    WatchedProgram watch(Object... words) {
        WatchResult result = run(words);
        assertThat(result.exitCode()).isZero();
        assertThat(result.programs()).hasSize(1);
        return result.programs().getFirst();
    }

    static List<Finding> errors(WatchedProgram program) {
        return program.result().findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .toList();
    }
}
