package dev.gclens.analyzer.result;

import java.util.OptionalLong;

/**
 * The signal that ended the program.
 *
 * @param thread as in {@code thread 1}
 * @param place what lies at the faulting address, as in {@code 8 bytes into a free cell of 32 bytes}; may be empty
 * @param explanation the likeliest one, in sentences; empty if the snapshot lacks too much for any
 * @param involvesCollector whether that has to do with the collector
 */
public record Crash(
        String signal,
        String thread,
        OptionalLong faultAddress,
        String place,
        String explanation,
        boolean involvesCollector) {}
