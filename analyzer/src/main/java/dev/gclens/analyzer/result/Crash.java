package dev.gclens.analyzer.result;

import java.util.OptionalLong;

/**
 * The signal that ended the program.
 *
 * @param thread as in {@code thread 1}
 * @param place what lies at the faulting address, as in {@code 8 bytes into a free cell of 32 bytes}; may be empty
 */
public record Crash(String signal, String thread, OptionalLong faultAddress, String place) {}
