package dev.gclens.image.manifest;

import dev.gclens.image.Range;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a raw snapshot says beyond memory and registers.
 *
 * @param roots ranges that the collector scans conservatively
 * @param exclusions ranges that it does not scan, even within a root
 * @param stacks by thread id; the stack pointer lies within
 * @param heap present if the manifest describes the heap itself
 */
public record Manifest(
        List<NamedRange> roots, List<Range> exclusions, Map<Integer, Range> stacks, Optional<HeapDescription> heap) {}
