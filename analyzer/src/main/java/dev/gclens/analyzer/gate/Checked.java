package dev.gclens.analyzer.gate;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Retainer;
import java.util.List;

/**
 * A result, and where it came from.
 *
 * @param source the snapshot's file, or the process under {@code run}
 * @param retainers largest first; needed only to explain a broken budget
 */
public record Checked(String source, CheckResult result, List<Retainer> retainers) {
    public Checked(String source, CheckResult result) {
        this(source, result, List.of());
    }
}
