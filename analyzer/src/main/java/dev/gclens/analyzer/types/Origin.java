package dev.gclens.analyzer.types;

import dev.gclens.analyzer.result.SourceLocation;
import org.jspecify.annotations.Nullable;

/**
 * The variable that an expression starts from.
 *
 * @param threadId 0 for a global
 * @param function empty unless it is a local
 * @param location where a local's frame has got to, or where any other variable is declared
 */
public record Origin(
        Kind kind,
        String name,
        String typeName,
        int threadId,
        String function,
        @Nullable SourceLocation location,
        @Nullable SourceLocation declaration,
        String module) {
    /** How long a variable lives. */
    public enum Kind {
        GLOBAL,
        THREAD_LOCAL,
        LOCAL
    }
}
