package dev.gclens.cli;

import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.analyzer.watch.Watch;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Saves the core of the first check that fails the gate. */
final class DumpKeeper implements Watch.Listener {
    private final Path path;
    private final CoreOutput output;
    private final Gate gate;
    private Optional<String> outcome = Optional.empty();
    private List<Finding> shown = List.of();

    DumpKeeper(Path path, List<Path> inputs, Gate gate) {
        this.path = path;
        this.output = new CoreOutput(path, inputs);
        this.gate = gate;
    }

    @Override
    public void found(CheckResult result, Watch.Dump dump) {
        if (outcome.isEmpty() && gate.judge("", result).verdict() == Verdict.FAIL) {
            try {
                output.write(dump::save);
                shown = result.findings().stream()
                        .filter(finding -> finding.severity().compareTo(gate.failOn()) <= 0)
                        .toList();
                outcome = Optional.of("the core of the first error is in " + path);
            } catch (UsageException failure) {
                // The report matters more than the core.
                outcome = Optional.ofNullable(failure.getMessage());
            }
        }
    }

    @Override
    public void withdrawn(Predicate<Finding> cleared) {
        if (!shown.isEmpty()
                && shown.stream().allMatch(cleared)
                && path.toFile().delete()) {
            shown = List.of();
            outcome = Optional.empty();
        }
    }

    /** What to tell the user, if a check has failed. */
    Optional<String> outcome() {
        return outcome;
    }
}
