package dev.gclens.analyzer.result;

import java.util.List;

/**
 * A node of the dominator tree: a root, an object, or a group of objects that are alike. A list or a tree is one group.
 * What it retains is its own objects and what its children retain, exactly.
 *
 * @param address that of the one object from which all hang, or 0 if there are several or none
 * @param key what {@link ObjectQuery} calls it: a root's name, or the type of a group that has only one; or else empty
 * @param field what leads here from the node above, such as {@code ->next}; may be empty
 * @param own the objects that the node itself stands for; none for a root
 * @param retained what would be freed without it, itself included
 * @param doubtful whether all of that is kept only through words that seem to be no references
 * @param children largest first, except that the smallest may be summed up in a last one
 */
public record Retainer(
        String name,
        long address,
        String key,
        String field,
        Tally own,
        Tally retained,
        boolean doubtful,
        List<Retainer> children) {
    public Retainer {
        children = List.copyOf(children);
    }
}
