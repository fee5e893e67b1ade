package dev.gclens.analyzer.result;

/** How the heap divides. The parts add up to {@code sizeBytes}. */
public record HeapFigures(
        long sizeBytes,
        Tally reachable,
        Tally possible,
        Tally unreachable,
        Tally internal,
        long freeBytes,
        long unmappedBytes,
        long blackListedBytes) {}
