package dev.gclens.analyzer.result;

/**
 * Something that an analysis could not see.
 *
 * @param blocksVerdict whether an error could hide behind it, so that the program cannot be passed
 * @param leavesHolderOpen whether a holder that was seen went unjudged, which no other check of the process makes up for
 */
public record Limit(String text, boolean blocksVerdict, boolean leavesHolderOpen) {
    public Limit(String text, boolean blocksVerdict) {
        this(text, blocksVerdict, false);
    }
}
