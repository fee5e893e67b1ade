package dev.gclens.image.trace;

/**
 * How a traced program ended.
 *
 * @param exitCode as a shell gives it: 128 plus the number of a fatal signal
 * @param signal the name of the fatal signal, or empty
 * @param survivors how many processes of interest outlived the program, and were left to run
 */
public record Ending(int exitCode, String signal, int survivors) {}
