package dev.gclens.analyzer.types;

import org.jspecify.annotations.Nullable;

/**
 * A typed region, and the way to it from a variable.
 *
 * @param hop the last pointer on that way; null for the variable itself
 */
record View(Region region, RootVariable root, @Nullable Hop hop) {
    /** A way has no more hops than this: the middle of a longer one is left out, so that its memory is bounded. */
    private static final int MAX_HOPS = 8;

    /**
     * One pointer that was followed.
     *
     * @param holder the region in which the pointer lies
     * @param contents the container that owns the pointer, if one does
     * @param repeats how often in a row this same member was followed
     * @param omitted how many pointers were followed between the previous hop and this one
     */
    record Hop(
            @Nullable Hop previous,
            Region holder,
            long slot,
            Region target,
            @Nullable Contents contents,
            int depth,
            long repeats,
            long omitted) {}

    static View of(RootVariable root) {
        return new View(root.region(), root, null);
    }

    /** The view of what the pointer at {@code slot} of this one leads to. */
    View through(long slot, Region target, @Nullable Contents contents) {
        Hop next;
        if (hop == null) {
            next = new Hop(null, region, slot, target, contents, 1, 1, 0);
        } else if (contents == null && isSameStep(hop, slot)) {
            next = new Hop(hop.previous(), region, slot, target, null, hop.depth(), hop.repeats() + 1, hop.omitted());
        } else if (hop.depth() < MAX_HOPS) {
            next = new Hop(hop, region, slot, target, contents, hop.depth() + 1, 1, 0);
        } else {
            next = new Hop(hop.previous(), region, slot, target, contents, MAX_HOPS, 1, hop.omitted() + hop.repeats());
        }
        return new View(target, root, next);
    }

    /** The container whose storage this is. */
    @Nullable
    Contents owner() {
        return hop == null ? null : hop.contents();
    }

    private boolean isSameStep(Hop last, long slot) {
        return last.contents() == null
                && last.holder().shape() == region.shape()
                && last.slot() - last.holder().start() == slot - region.start()
                && last.holder().element().isLike(region.element());
    }
}
