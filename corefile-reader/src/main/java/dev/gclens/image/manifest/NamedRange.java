package dev.gclens.image.manifest;

import dev.gclens.image.Range;

/**
 * A range with the name under which reports show it.
 *
 * @param name untrusted text, perhaps empty
 */
public record NamedRange(Range range, String name) {}
