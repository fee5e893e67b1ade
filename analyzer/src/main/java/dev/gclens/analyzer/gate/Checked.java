package dev.gclens.analyzer.gate;

import dev.gclens.analyzer.result.CheckResult;

/**
 * A result, and where it came from.
 *
 * @param source the snapshot's file, or the process under {@code run}
 */
public record Checked(String source, CheckResult result) {}
