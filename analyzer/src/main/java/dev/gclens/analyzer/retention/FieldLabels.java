package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.dominators.Graph;
import dev.gclens.analyzer.dominators.Tree;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Subject;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Tells the children of a record apart by field, so that two lists of one type in one structure are two containers. The
 * elements of an array and the links of a list stay together.
 */
record FieldLabels(Subject subject, KeptGraph graph, Tree tree, ObjectTypes types) {
    private static final long MAX_TYPED_RECORD = 64 << 10;

    /** Without a type, an object with so many children, all alike, is taken for an array. */
    private static final int MIN_ARRAY = 4;

    /** By child: its field, such as {@code ->listeners}, {@code ->buckets[]} or {@code ->+8}. Empty unless the node is a record. */
    Map<Integer, String> ofObject(int node) {

        int cell = graph.cell(node);
        String type = types.of(cell);
        if (type.endsWith("[]")
                || subject.heap().size(cell) > (type.isEmpty() ? Names.STEADY_SIZE : MAX_TYPED_RECORD)) {
            return Map.of();
        }
        Map<Integer, Long> slots = new HashMap<>();
        Set<String> descriptions = new HashSet<>();
        graph.open(node);
        for (int child = graph.next(); child != Graph.END; child = graph.next()) {
            if (child != node && tree.parent(child) == node) {
                slots.putIfAbsent(child, graph.slot());
                descriptions.add(types.describe(graph.cell(child)));
            }
        }
        Map<Integer, String> fields = new HashMap<>();
        boolean isArray = type.isEmpty() && descriptions.size() == 1 && slots.size() >= MIN_ARRAY;
        if (!isArray && !descriptions.contains(types.describe(cell))) {
            slots.forEach((child, slot) -> fields.put(child, label(cell, slot)));
            fields.values().removeIf(label -> label.startsWith("["));
        }
        return fields;
    }

    /** The one object that a variable refers to, if it is no array. */
    Map<Integer, String> ofVariable(int node) {
        graph.open(node);
        int value = graph.next();
        for (int other = graph.next(); other != Graph.END; other = graph.next()) {
            if (other != value) {
                return Map.of();
            }
        }
        return graph.source(node).isArray() ? Map.of() : Map.of(value, "");
    }

    private String label(int cell, long slot) {

        return subject.types()
                .wordAt(slot)
                .map(word -> word.steps().getLast().label().withoutIndices())
                .filter(label -> !label.isEmpty())
                .orElse("->+" + (slot - subject.body(cell).start()));
    }
}
