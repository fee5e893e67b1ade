package dev.gclens.analyzer.types;

import dev.gclens.image.Range;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.dwarf.Language;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes out the way to a word as an expression, and as the steps of a path. */
record Spelling(Store store, Layouts layouts, Views views) {
    /** Up to this many, a repeated step is written out. */
    private static final int MAX_REPEATS = 3;

    private static final String ELLIPSIS = "…";

    TypedWord word(View view, long address) {
        List<View.Hop> hops = new ArrayList<>();
        for (View.Hop hop = view.hop(); hop != null; hop = hop.previous()) {
            hops.add(hop);
        }
        Expression expression = Expression.of(view.root().variable().name());
        List<Access> steps = new ArrayList<>();
        for (View.Hop hop : hops.reversed()) {
            if (hop.omitted() > 0) {
                expression =
                        expression.then((hop.holder().element().language() == Language.ZIG ? "." : "->") + ELLIPSIS);
                steps.add(
                        new Access(0, "", Expression.of(ELLIPSIS), hop.holder().start(), null, hop.omitted()));
            }
            Access step = access(hop, expression.toString());
            steps.add(step);
            for (long written = 0; written < (step.repeats() <= MAX_REPEATS ? step.repeats() : 1); written++) {
                expression = expression.then(step.label());
            }
            expression = expression.then(step.repeats() <= MAX_REPEATS ? "" : "{×" + step.repeats() + "}");
        }
        Container container = steps.isEmpty() ? null : steps.getLast().container();
        Leaf leaf = Descent.to(store, view.region(), address, null);
        Role role = views.isContested(address) ? Role.UNKNOWN : leaf.role();
        long value = store.word(address);
        Type target = role == Role.POINTER ? targetOf(leaf.type(), value) : null;
        String targetName = target == null ? "" : target.name();
        steps.add(new Access(store.real(address), view.region().typeName(), leaf.path(), value, null, 1));
        return new TypedWord(
                expression.then(leaf.path()),
                leaf.type().name(),
                role,
                leaf.proven() && role != Role.UNKNOWN,
                view.region().isIndexed() && container == null,
                role == Role.POINTER && Occupancy.isReleased(store, view, address),
                targetName,
                target == null ? 0 : target.size(),
                Store.isMadeUp(address) ? Range.EMPTY : view.region().range(),
                container,
                view.root().origin(),
                steps);
    }

    private @Nullable Type targetOf(Type pointer, long value) {
        Region target = layouts.target(pointer, value);
        Type type = target == null ? pointer.target() : target.element();
        return type.size() == 0 ? null : type;
    }

    private Access access(View.Hop hop, String holder) {
        Contents contents = hop.contents();
        Region target = hop.target();
        Expression label;
        Container container = null;
        if (contents == null) {
            label = Descent.to(store, hop.holder(), hop.slot(), null).path();
        } else {
            Expression owner = Descent.to(store, hop.holder(), contents.address(), contents.type())
                    .path();
            label = join(owner, labelOf(contents, target), hop.holder());
            container = new Container(
                    isWhole(owner) ? holder : holder + owner,
                    contents.type().name(),
                    contents.length(),
                    contents.capacity(),
                    new Range(target.start(), target.startOf(target.length())),
                    target.range(),
                    allocatorOf(contents, target));
        }
        return new Access(
                store.real(hop.slot()), hop.holder().typeName(), label, target.start(), container, hop.repeats());
    }

    /** A member of a container that is pointed to needs no dereference written out. */
    private static Expression join(Expression owner, String member, Region holder) {
        if (holder.shape() != Region.Shape.POINTEE || !isWhole(owner) || !member.startsWith(".")) {
            return owner.then(member);
        }
        return owner.equals(Expression.of(".*"))
                ? Expression.of(member)
                : Expression.of(member).throughPointer();
    }

    private static boolean isWhole(Expression path) {
        return path.equals(Expression.of(".*")) || path.equals(Expression.EMPTY.at(0));
    }

    /** A container of many parts has no names for them. */
    private static String labelOf(Contents contents, Region target) {
        if (!contents.buffers().getFirst().label().isEmpty()) {
            for (Contents.Buffer buffer : contents.buffers()) {
                if (buffer.region().start() == target.start()) {
                    return buffer.label();
                }
            }
        }
        return "";
    }

    /** An unmanaged container does not name its allocator, but its storage may lie in an arena that is known. */
    private String allocatorOf(Contents contents, Region target) {
        View arenaView = views.arenaAt(target.start());
        Contents arena = arenaView == null ? null : arenaView.owner();
        if (arena == null) {
            return contents.allocator();
        }
        return arena.allocator().isEmpty() ? "ArenaAllocator" : "ArenaAllocator on " + arena.allocator();
    }
}
