package dev.gclens.analyzer.types;

import dev.gclens.analyzer.result.SourceLocation;
import org.jspecify.annotations.Nullable;

/** The frame that a stack word or a register belongs to, and what it is to that frame. */
public record StackSlot(
        int threadId, String function, @Nullable SourceLocation location, Use use) {
    /** What the debug information says of a slot. */
    public enum Use {
        /** A variable in scope covers it, or the program holds a pointer to it. */
        VARIABLE,
        /** The code is unoptimised C, so a slot that no variable in scope covers is a leftover. */
        DEAD,
        /** No variable covers it, which proves nothing: compilers keep live values in unnamed slots. */
        UNKNOWN
    }
}
