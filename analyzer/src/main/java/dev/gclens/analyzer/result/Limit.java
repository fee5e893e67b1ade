package dev.gclens.analyzer.result;

/**
 * Something that an analysis could not see.
 *
 * @param blocksVerdict whether an error could hide behind it, so that the program cannot be passed
 */
public record Limit(String text, boolean blocksVerdict) {}
