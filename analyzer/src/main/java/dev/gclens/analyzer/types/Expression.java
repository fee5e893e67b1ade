package dev.gclens.analyzer.types;

import java.util.ArrayList;
import java.util.List;

/** A way to a value as the source spells it, such as {@code server->clients[2]}, with its indices kept as numbers. */
public record Expression(List<Part> parts) {
    static final Expression EMPTY = new Expression(List.of());

    /** A piece of an expression. */
    public sealed interface Part {}

    private record Text(String text) implements Part {
        @Override
        public String toString() {
            return text;
        }
    }

    /** The indices from {@code first} up to but not including {@code end}. */
    private record Indices(long first, long end) implements Part {
        @Override
        public String toString() {
            return "[" + first + (end > first + 1 ? ".." + end : "") + "]";
        }
    }

    static Expression of(String text) {
        return EMPTY.then(text);
    }

    Expression then(String text) {
        return text.isEmpty() ? this : then(new Expression(List.of(new Text(text))));
    }

    Expression at(long index) {
        return then(new Expression(List.of(new Indices(index, index + 1))));
    }

    Expression then(Expression rest) {
        List<Part> all = new ArrayList<>(parts);
        all.addAll(rest.parts);
        return new Expression(all);
    }

    /** How C goes on from a pointer to this part of its target. */
    Expression throughPointer() {
        return !isEmpty() && parts.getFirst() instanceof Text(String member) && member.startsWith(".")
                ? of("->" + member.substring(1)).then(new Expression(parts.subList(1, parts.size())))
                : EMPTY.at(0).then(this);
    }

    public boolean isEmpty() {
        return parts.isEmpty();
    }

    /** From {@code items[0]} and {@code items[999]}, {@code items[0..1000]}. Unchanged if {@code last} is no later element. */
    public Expression upTo(Expression last) {
        List<Part> all = new ArrayList<>(parts);
        for (int back = 1; back <= Math.min(all.size(), last.parts.size()); back++) {
            if (all.get(all.size() - back) instanceof Indices from
                    && last.parts.get(last.parts.size() - back) instanceof Indices to
                    && to.end > from.end) {
                all.set(all.size() - back, new Indices(from.first, to.end));
                break;
            }
        }
        return new Expression(all);
    }

    /** As in {@code table[].name}. */
    public String withoutIndices() {
        return spell(true);
    }

    @Override
    public String toString() {
        return spell(false);
    }

    private String spell(boolean dropsIndices) {
        StringBuilder text = new StringBuilder();
        parts.forEach(part -> text.append(dropsIndices && part instanceof Indices ? "[]" : part));
        return text.toString();
    }
}
