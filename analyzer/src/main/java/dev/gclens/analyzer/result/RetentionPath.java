package dev.gclens.analyzer.result;

import java.util.List;

/**
 * The objects that are reached in one way. A list or a tree is one step of it, and no step holds an address.
 *
 * @param container a root and the fields that follow it, such as {@code server} and {@code ->listeners}
 * @param types what lies on the way from there, the objects' own type last
 */
public record RetentionPath(List<String> container, List<String> types, Tally objects) {
    public RetentionPath {
        container = List.copyOf(container);
        types = List.copyOf(types);
    }
}
