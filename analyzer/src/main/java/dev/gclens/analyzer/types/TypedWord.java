package dev.gclens.analyzer.types;

import dev.gclens.image.Range;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A word as the program sees it.
 *
 * @param expression such as {@code server->clients[2]->context}
 * @param proven false if the role rests on a guess, such as the length of a C array
 * @param targetType what a pointer points to; empty if unknown, and then its size is 0
 * @param object the variable, object or buffer that holds the word; empty if that lives in registers
 * @param steps from the origin to the word, which is the last
 */
public record TypedWord(
        String expression,
        String typeName,
        Role role,
        boolean proven,
        String targetType,
        long targetSize,
        Range object,
        @Nullable Container container,
        Origin origin,
        List<Access> steps) {}
