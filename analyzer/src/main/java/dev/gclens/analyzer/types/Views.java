package dev.gclens.analyzer.types;

import dev.gclens.image.Mapping;
import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The typed regions, by address. Two pointers may give one place two types, so there are layers: a value that lies in
 * another's raw storage or guessed part is above it, and bytes and arenas are below everything.
 */
final class Views {
    private final Store store;
    private final TreeMap<Long, View> nested = new TreeMap<>();
    private final TreeMap<Long, View> plain = new TreeMap<>();
    private final TreeMap<Long, View> bytes = new TreeMap<>();
    private final TreeMap<Long, View> arenas = new TreeMap<>();

    /** Views that contradict those above, about which nothing can then be said. */
    private final TreeMap<Long, View> rivals = new TreeMap<>();

    private enum Fit {
        SAME,
        /** The inner one says more than the outer one does. */
        REFINES,
        CONTRADICTS
    }

    Views(Store store) {
        this.store = store;
    }

    /** False if the view adds nothing to what is known. */
    boolean add(View view) {
        Region region = view.region();
        if (region.isBytes()) {
            Contents owner = view.owner();
            boolean isArena = owner != null && owner.type().definedName().equals(ZigAllocators.ARENA);
            return addIfVacant(isArena ? arenas : bytes, view);
        }
        if (covering(nested, region.start()) != null) {
            return false;
        }
        Map.Entry<Long, View> last = plain.lowerEntry(region.end());
        if (last == null || last.getValue().region().end() <= region.start()) {
            plain.put(region.start(), view);
            return true;
        }
        View outer = covering(plain, region.start());
        if (outer == null || supersedes(view, outer)) {
            return takeOver(view);
        }
        Fit fit = fit(outer.region(), region);
        if (fit == Fit.CONTRADICTS) {
            addIfVacant(rivals, view);
        }
        return fit == Fit.REFINES && addIfVacant(nested, view);
    }

    @Nullable
    View at(long address) {
        View view = covering(nested, address);
        view = view != null ? view : covering(plain, address);
        view = view != null ? view : covering(bytes, address);
        return view != null ? view : arenaAt(address);
    }

    /** The open-ended array, if any, that may reach as far as an address that has no view. */
    @Nullable
    View reaching(long address) {
        Map.Entry<Long, View> below = plain.floorEntry(address);
        Mapping mapping = store.memory().mappingAt(address);
        if (below == null || mapping == null || !mapping.range().contains(below.getKey())) {
            return null;
        }
        return below.getValue().region().shape() == Region.Shape.OPEN_ELEMENTS ? below.getValue() : null;
    }

    @Nullable
    View arenaAt(long address) {
        return covering(arenas, address);
    }

    boolean isContested(long address) {
        return covering(rivals, address) != null;
    }

    /** Whether a slot of this view has a better one on top of it, or a rival. */
    boolean isOverruled(View view, long slot) {
        View above = covering(nested, slot);
        Region own = view.region();
        boolean isOther = above != null
                && (above.region().start() != own.start()
                        || above.region().end() != own.end()
                        || above.region().proven() != own.proven());
        return isOther || isContested(slot);
    }

    /** Whether any of these slots may be {@linkplain #isOverruled overruled}. */
    boolean isOverruledIn(View view, Range slots) {
        return isOverruled(view, slots.start())
                || Stream.of(nested, rivals)
                        .anyMatch(layer -> !layer.subMap(slots.start(), false, slots.end(), false)
                                .isEmpty());
    }

    /** All but the arenas, the most specific first. */
    List<View> all() {
        List<View> all = new ArrayList<>(nested.values());
        all.addAll(plain.values());
        all.addAll(bytes.values());
        return all;
    }

    /** Whether a view says more than the one that is known at the same address. */
    private boolean supersedes(View view, View known) {
        Region fresh = view.region();
        Region old = known.region();
        if (known.hop() == null || fresh.start() != old.start()) {
            return false;
        }
        if (!fresh.element().isLike(old.element())) {
            return fresh.end() >= old.end() && fresh.proven() > 0 && (old.proven() == 0 || fit(fresh, old) == Fit.SAME);
        }
        // A container states the length that a bare pointer leaves to a guess.
        if ((view.owner() == null) != (known.owner() == null)) {
            return view.owner() != null
                    ? fresh.proven() > 0 || old.proven() == 0
                    : old.proven() == 0 && fresh.proven() > 0;
        }
        // A stale copy of a list has the same storage and a shorter length, and a slice of it has no capacity.
        int order = Long.compare(fresh.proven(), old.proven());
        order = order != 0 ? order : Long.compare(fresh.length(), old.length());
        return fresh.end() >= old.end() && (order > 0 || (order == 0 && fresh.end() > old.end()));
    }

    /** Puts a view in the place of those that it overlaps, unless one is a variable. */
    private boolean takeOver(View view) {
        Region region = view.region();
        Collection<View> inside = plain.subMap(region.start(), region.end()).values();
        if (inside.stream().anyMatch(inner -> inner.hop() == null)) {
            return false;
        }
        for (View inner : inside) {
            Fit fit = inner.region().start() == region.start() ? Fit.SAME : fit(region, inner.region());
            if (fit != Fit.SAME) {
                addIfVacant(fit == Fit.REFINES ? nested : rivals, inner);
            }
        }
        inside.clear();
        plain.put(region.start(), view);
        return true;
    }

    private Fit fit(Region outer, Region inner) {
        Leaf leaf = Descent.to(store, outer, inner.start(), inner.element());
        boolean same = leaf.start() == inner.start() && leaf.type().isLike(inner.element());
        if (leaf.role() == Role.SPARE_CAPACITY) {
            // A pointer to the end of a list, or to what was popped from it, does not bring that slot back into use.
            return same || inner.proven() == 0 ? Fit.SAME : Fit.REFINES;
        }
        boolean isStorage = !same && (leaf.role() == Role.UNKNOWN || leaf.role() == Role.TEXT);
        if (isStorage || (!leaf.proven() && inner.proven() > 0)) {
            return Fit.REFINES;
        }
        return same || inner.proven() == 0 ? Fit.SAME : Fit.CONTRADICTS;
    }

    private static boolean addIfVacant(NavigableMap<Long, View> layer, View view) {
        Region region = view.region();
        Map.Entry<Long, View> last = layer.lowerEntry(region.end());
        if (last != null && last.getValue().region().end() > region.start()) {
            return false;
        }
        layer.put(region.start(), view);
        return true;
    }

    private static @Nullable View covering(NavigableMap<Long, View> layer, long address) {
        Map.Entry<Long, View> below = layer.isEmpty() ? null : layer.floorEntry(address);
        return below != null && below.getValue().region().contains(address) ? below.getValue() : null;
    }
}
