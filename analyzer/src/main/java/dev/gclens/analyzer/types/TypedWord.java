package dev.gclens.analyzer.types;

import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A word as the program sees it.
 *
 * @param expression such as {@code server->clients[2]->context}
 * @param proven false if the role rests on a guess, such as the length of a C array
 * @param inBareArray whether it lies in an array whose length nothing states
 * @param released whether it is a pointer in a record whose own flag says that it is not in use
 * @param targetType what a pointer points to; empty if unknown, and then its size is 0
 * @param object the variable, object or buffer that holds the word; empty if that lives in registers
 * @param steps from the origin to the word, which is the last
 */
public record TypedWord(
        Expression expression,
        String typeName,
        Role role,
        boolean proven,
        boolean inBareArray,
        boolean released,
        String targetType,
        long targetSize,
        Range object,
        @Nullable Container container,
        Origin origin,
        List<Access> steps) {

    /**
     * The way from the variable to what holds the word, without indices and without the links of a list or a tree. All
     * the holders of one container have the same.
     */
    public String holderPath() {
        List<Access> way = new ArrayList<>();
        for (Access step : steps) {
            List<String> types = way.stream().map(Access::holderType).toList();
            if (types.contains(step.holderType())) {
                way.subList(types.indexOf(step.holderType()), way.size()).clear();
            }
            way.addAll(step.holderType().isEmpty() ? List.of() : List.of(step));
        }
        way.removeLast();
        return origin.name()
                + way.stream().map(step -> step.label().withoutIndices()).collect(Collectors.joining());
    }
}
