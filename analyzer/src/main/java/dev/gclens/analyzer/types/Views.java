package dev.gclens.analyzer.types;

import dev.gclens.image.Mapping;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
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
        boolean reaches = below != null
                && mapping != null
                && below.getValue().region().shape() == Region.Shape.OPEN_ELEMENTS
                && mapping.range().contains(below.getKey());
        return reaches ? Objects.requireNonNull(below).getValue() : null;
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
        return (above != null && !above.equals(view)) || isContested(slot);
    }

    /** All but the arenas, the most specific first. */
    List<View> all() {
        List<View> all = new ArrayList<>(nested.values());
        all.addAll(plain.values());
        all.addAll(bytes.values());
        return all;
    }

    /** Of two views from one address, the one that reaches further is the whole and the other its first part. */
    private boolean supersedes(View view, View known) {
        Region fresh = view.region();
        Region old = known.region();
        if (known.hop() == null || fresh.start() != old.start() || fresh.end() < old.end()) {
            return false;
        }
        if (fresh.element().isLike(old.element())) {
            // A stale copy of a list has the same storage and a shorter length.
            boolean statesLength = view.owner() != null && known.owner() == null;
            return (statesLength && fresh.proven() > 0)
                    || fresh.proven() > old.proven()
                    || (fresh.proven() == old.proven() && fresh.length() > old.length());
        }
        return fresh.proven() > 0 && (old.proven() == 0 || fit(fresh, old) == Fit.SAME);
    }

    private boolean takeOver(View view) {
        Region region = view.region();
        Long next = plain.ceilingKey(region.start());
        if (next != null && next < region.end()) {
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
        }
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
