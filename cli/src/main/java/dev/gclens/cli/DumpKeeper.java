package dev.gclens.cli;

import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.analyzer.watch.Watch;
import dev.gclens.analyzer.watch.WatchResult;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Saves the core of the first check that fails the gate. */
final class DumpKeeper implements Watch.Listener {
    private final Path path;
    private final CoreOutput output;
    private final Gate gate;
    private Optional<String> outcome = Optional.empty();
    private List<Finding> shown = List.of();
    private boolean isWithdrawn;

    DumpKeeper(Path path, List<Path> inputs, Gate gate) {
        this.path = path;
        this.output = new CoreOutput(path, inputs);
        this.gate = gate;
    }

    @Override
    public void found(CheckResult result, Watch.Dump dump) {
        if ((outcome.isEmpty() || isWithdrawn) && gate.judge("", result).verdict() == Verdict.FAIL) {
            try {
                output.write(dump::save);
                isWithdrawn = false;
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
        isWithdrawn |= !shown.isEmpty() && shown.stream().allMatch(cleared);
    }

    /** Removes a core whose findings have stayed withdrawn. Gives what to tell the user, if a check has failed. */
    Optional<String> finish(WatchResult result) {
        Set<String> standing = result.programs().stream()
                .flatMap(program -> program.result().findings().stream())
                .filter(finding -> finding.severity().compareTo(gate.failOn()) <= 0)
                .flatMap(finding ->
                        Stream.concat(Stream.of(finding.fingerprint()), finding.identity().aliases().stream()))
                .collect(Collectors.toSet());
        if (isWithdrawn
                && shown.stream().map(Finding::fingerprint).noneMatch(standing::contains)
                && path.toFile().delete()) {
            return Optional.empty();
        }
        return outcome;
    }
}
