package dev.gclens.model.script;

import java.util.List;

/**
 * One collection of a script, by the names of its objects.
 *
 * @param marked depth first from the roots, then from the pins, then from the objects that await finalization
 * @param finalized those whose finalizers ran, which are kept this once
 * @param freed in allocation order
 */
public record Cycle(List<String> marked, List<String> finalized, List<String> freed, long freedBytes) {}
